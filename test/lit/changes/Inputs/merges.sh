# shellcheck shell=bash
# Makes the two sides of a merge from the files in this folder.

export CC=$CLANG CXX="$CLANG --driver-mode=g++"
export GIT_{AUTHOR,COMMITTER}_NAME=a GIT_{AUTHOR,COMMITTER}_EMAIL=a@example.com
# shellcheck disable=SC2016,SC2034 # The build's own shell expands these.
make_c='$CC $CFLAGS -c *.c' make_cxx='$CXX $CXXFLAGS -c *.cpp'

begin() {
  git init -q -b base .
  git add .
  git commit -qm 'Add the library'
}

# Each side is the base with one script of sed's run on the files that follow.
sides() {
  local side scripts=("$1" "$2")
  for side in left right; do
    git checkout -q -B "$side" base
    sed -i "${scripts[0]}" "${@:3}"
    git commit -qam "Change $side"
    scripts=("${scripts[1]}")
  done
}
