// The text report leads with what to do. A missed branch is one item, with all
// that lies behind it, and names the shortest test that gets there.
//
// RUN: %cc %s -o items && COVPATH_TEST=long ./items ' x y' && COVPATH_TEST=short ./items ''
// RUN: covpath report --function count | FileCheck %s
// RUN: covpath report --function count --format sarif | FileCheck %s --check-prefix SARIF

// CHECK:      Lines Branches edge-pair
// CHECK-NEXT: Covered 7 7 12
// CHECK:      Open, most useful first
// CHECK-NEXT: items.c:[[@LINE+10]]: `limit > 5` is true
// CHECK-NEXT:     {{[4-9]}} requirements in count; nearest test: short
// CHECK-NOT:  `limit > 5` is true
// CHECK:      either `*text == 'x'` is true or `*text == 'y'` is true, then on the next turn `*text++` is false
// CHECK:      edge-pair coverage

// SARIF: "version":"2.1.0"
// SARIF-SAME: "artifactLocation":{"uri":"{{.*}}items.c","uriBaseId":"SRCROOT"},"region":{"startLine":[[@LINE+3]]}
// SARIF-SAME: Open under edge-pair: `limit > 5` is true ({{.*}}"ruleId":"open-requirement"
int count(const char *text, int limit) {
  if (limit > 5) {
    if (limit > 9)
      limit = 9;
  }
  int words = 0;
  while (*text++)
    if (*text == 'x' || *text == 'y')
      ++words;
  return words + limit;
}

int main(int n, char **words) { return count(words[1], n) < 0; }
