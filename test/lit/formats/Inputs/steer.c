volatile int sink;
int main(int count, char **words) {
  // A comment.
  switch (count + 1) {
  case 2:
    sink = 2;
    break; // last
  case 3:
    sink = 3;
  }
  for (int turn = 0; turn < 2; turn++) {
    if (sink == 9)
      continue;
    sink++;
    if (sink ==
        70)
      sink = 0;
  }
  return 0;
}
