# Sourced by the other scripts. Installs what is missing under .deps/, without root, and configures builds.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=${STRICTLY_DEPS_DIR:-$root/.deps}
builds=${STRICTLY_BUILD_DIR:-$root/build}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# Whether the environment $1 was completely installed from the list $2.
is_installed() { [[ -f $deps/$1/.installed && $(<"$deps/$1/.installed") == "$2" ]]; }

# conda_packages NAME ARGUMENT...: installs conda-forge packages in .deps/NAME.
conda_packages() {
  local name=$1 installer
  shift
  is_installed "$name" "$*" && return
  installer=$(type -P micromamba || type -P mamba || type -P conda) ||
    fail "$* must come from conda-forge. Install micromamba, mamba or conda, and run this again." \
      "Miniforge (https://github.com/conda-forge/miniforge) has the last two."
  say "Installing $* in $deps/$name"
  rm -rf "${deps:?}/$name"
  "$installer" create --yes --quiet --prefix "$deps/$name" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$deps/$name/.installed"
}

# python_packages NAME [PIP OPTION...]: installs scripts/requirements/NAME.txt in .deps/python.
python_packages() {
  local name=$1 list=$root/scripts/requirements/$1.txt
  shift
  python=$deps/python/bin/python
  is_installed "python/$name" "$(<"$list")" && return
  say "Installing the Python packages of $list"
  [[ -x $deps/python/bin/pip ]] || python3 -m venv "$deps/python" >&2 ||
    fail "Python 3.10 or later with venv is needed. On Debian: apt install python3-venv"
  "$python" -m pip install --quiet --requirement "$list" "$@" >&2
  mkdir -p "$deps/python/$name"
  cp "$list" "$deps/python/$name/.installed"
}

system_has_boost() {
  printf '#include <boost/version.hpp>\nstatic_assert(BOOST_VERSION >= 108100);\nint main() {}\n' |
    "${CXX:-c++}" -std=c++20 -x c++ - -lboost_json -o /dev/null 2>/dev/null
}

# Catch2, llama.cpp and libcurl, and Boost, CMake and Ninja where the system lacks them.
install_libraries() {
  has "${CXX:-c++}" || fail "A C++20 compiler is needed: GCC 12, Clang 16 or later. On Debian: apt install g++"
  conda_packages libraries 'catch2=3' 'llama.cpp=9222=cpu*' libcurl
  export CMAKE_PREFIX_PATH=$deps/libraries${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  # conda-forge's libraries need its C++ runtime, which is newer than most systems'.
  export LDFLAGS="-L\"$deps/libraries/lib\" -Wl,-rpath,\"$deps/libraries/lib\" ${LDFLAGS:-}"
  PATH=$PATH:$deps/libraries/bin
  if ! system_has_boost; then
    conda_packages boost libboost-devel
    CMAKE_PREFIX_PATH+=:$deps/boost
  fi
  if ! has cmake || ! has ninja; then
    conda_packages tools cmake ninja
    PATH=$PATH:$deps/tools/bin
  fi
}

# configure NAME [CMAKE OPTION...]: configures build/NAME against those libraries.
configure() {
  local name=$1
  shift
  cmake -S "$root" -B "$builds/$name" -G Ninja --log-level=WARNING \
    -DSTRICTLY_WITH_LLAMA=ON -DSTRICTLY_WITH_CURL=ON "$@" >&2
}

# get_model [NAME OR PATH]: prints the path of a GGUF file.
get_model() {
  if [[ -f ${1:-} ]]; then
    printf '%s\n' "$1"
  else
    python_packages model
    "$python" "$root/scripts/get_model.py" --cache "$deps/models" -- "$@"
  fi
}

# readme_block LANGUAGE: prints the README's first code block of that language.
readme_block() {
  awk -v fence='```'"$1" 'inside && /^```/ { exit } inside { print } $0 == fence { inside = 1 }' "$root/README.md"
}

# Clang with clang-tidy and libc++, and the newest Boost, in .deps/libc++.
install_libcxx() { conda_packages libc++ clangxx=22 clang-tools=22 libcxx-devel=22 libboost-devel=1.91; }
