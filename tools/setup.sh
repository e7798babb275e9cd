# shellcheck shell=bash
# What tools/demo, tools/check and .ci/run share. Sourcing it goes to the root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() {
  [[ $(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Prints the missing packages of headers: LLVM's for the `clang` on PATH, and libclang's
# for each LLVM that the analyzer might link.
missing_headers() {
  local own version
  own=$(clang -dumpversion 2>/dev/null) || true
  own=${own%%.*}
  [[ -z $own ]] || is_installed "llvm-$own-dev" || echo "llvm-$own-dev"
  for version in {20..22}; do
    if [[ $version == "$own" ]] || is_installed "llvm-$version-dev"; then
      is_installed "libclang-$version-dev" || echo "libclang-$version-dev"
    fi
  done
}

# install_packages PURPOSE...: installs what is missing of tools/packages.txt, and the
# headers for the `clang` on PATH if there is a package of them.
install_packages() {
  local purpose package headers missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of the packages in" \
      "tools/packages.txt, and build with CMake." >&2
    return 2
  fi
  while read -r purpose package; do
    # On x86-64, the tests also build for AArch64.
    [[ $purpose != cross || $(uname -m) != x86_64 ]] || purpose="test"
    if [[ " $* " == *" $purpose "* ]] && ! is_installed "$package"; then
      missing+=("$package")
    fi
  done <tools/packages.txt
  headers=$(missing_headers | xargs)
  [[ -n ${missing[*]}$headers ]] || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]} $headers" >&2
      return $((${#missing[@]} ? 2 : 0))
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  for package in $headers; do
    if apt-cache show "$package" &>/dev/null; then
      missing+=("$package")
    else
      echo "There is no package $package, so the clang on PATH may get no plugin." >&2
    fi
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# install_from_conda PREFIX PACKAGE...: for what Debian lacks. It makes PREFIX if need be.
install_from_conda() {
  [[ ! -e $1/.complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "$0 needs micromamba, to get ${*:2} from conda-forge." >&2
    return 2
  fi
  rm -rf "$1"
  micromamba create --yes --quiet --channel conda-forge --prefix "$@"
  touch "$1/.complete"
}

# build [CMAKE_OPTION...]: builds in build/. One that exists keeps its compiler.
build() {
  local first=()
  [[ -e build/CMakeCache.txt ]] ||
    first=(-G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19)
  cmake -S . -B build --log-level=WARNING "${first[@]}" "$@"
  cmake --build build --parallel "$(nproc)"
}
