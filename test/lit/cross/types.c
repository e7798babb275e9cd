// Proofs follow the target's types: `char` is signed on only one of them.
// RUN: cp %s code.c && %cc code.c -o host && COVPATH_DIR=x86_64 ./host
// RUN: %clang $(covpath flags --target aarch64-linux-gnu) code.c -o target
// RUN: COVPATH_DIR=aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu ./target
// RUN: covpath report --dir x86_64 --format json | show.py dead | %exactly --check-prefix=SIGNED
// RUN: covpath report --dir aarch64 --format json | show.py dead | %exactly --check-prefix=UNSIGNED
//
// Together, only what neither can run is infeasible.
// RUN: covpath report --dir x86_64 --dir aarch64 | grep -F '(2 covered, 2 open)'
//
// So do the conditions of a query, and they follow the compiler's flags too.
// RUN: never() { covpath query --binary $1 classify --at '`return 0;` if '"$2" | grep 'classify: impossible'; }
// RUN: never host "(char)200 > 0 || '\xff' > 0"
// RUN: never target "(char)200 < 0 || '\xff' < 0"
// RUN: %cc -funsigned-char code.c -o flagged && never flagged "(char)200 < 0 || '\xff' < 0"
//
// The generator cannot run the target's code, and says so.
// RUN: exits 2 covpath generate --dir aarch64 classify -o test.c | grep 'code.c is built for aarch64'
// RUN: not test -e test.c

int classify(char letter) {
  if (letter < 0)
    return 1; // UNSIGNED: {{.*}}[[@LINE]]
  if (letter > 127)
    return 2; // SIGNED: {{.*}}[[@LINE]]
  return 0;
}
int main(void) { return classify('a'); }
