int main(int count, char **words) {
  if (count > 1)
    return !words[1];
  return 0;
}
