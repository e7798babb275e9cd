# shellcheck shell=bash
# A small project with six tests, each of which runs another part of it.

build() {
  "$CLANG" -g -fpass-plugin="$PLUGIN" "$@" ./*.c -o till
}

# Makes it, and records its tests.
start() {
  git init -q .
  cp "$(dirname "${BASH_SOURCE[0]}")"/{shop.c,shop.h,till.c} .
  mkdir data
  echo a >data/letters
  printf './till %s\n' p1 p10 t w l f >list
  git add .
  build "$@"
  covpath run -j 1 --commands list
}

# Prints "TEST: REASON" for each affected test, on one line.
affected() {
  covpath affected --format json "$@" | python3 -c '
import json, sys
print("; ".join(one["test"].removeprefix("./till ") + ": " + ", ".join(one["because"])
                for one in json.load(sys.stdin)["affected"]))'
}

# After the edit that sed makes with $1 to the file $2, just $3 is affected.
expect() {
  git checkout -q .
  sed -i "$1" "$2"
  not git diff --quiet
  build "${@:4}"
  diff <(echo "$3") <(affected --dir covpath-out)
}

# Prints the report on a folder, without the tests' times.
timeless() {
  covpath report --dir "$1" --format json "${@:2}" | sed -E 's/"seconds":[0-9.]+//g'
}
