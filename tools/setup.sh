# shellcheck shell=bash
# What tools/demo, tools/check and .ci/run share. Sourcing it goes to the root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# install_packages PURPOSE...: installs what is missing of tools/packages.txt.
install_packages() {
  local purpose package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of the packages in" \
      "tools/packages.txt, and build with CMake." >&2
    return 2
  fi
  while read -r purpose package; do
    if [[ " $* " == *" $purpose "* &&
      $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done <tools/packages.txt
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 2
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# build [CMAKE_OPTION...]: builds in build/. One that exists keeps its compiler.
build() {
  local first=()
  [[ -e build/CMakeCache.txt ]] ||
    first=(-G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19)
  cmake -S . -B build --log-level=WARNING "${first[@]}" "$@"
  cmake --build build --parallel "$(nproc)"
}
