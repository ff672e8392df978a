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

has_cmake_4_4() { has cmake && printf '%s\n' "cmake version 4.4" "$(cmake --version | sed -n 1p)" | sort -C -V; }

# Boost, Catch2, llama.cpp and libcurl, and CMake and Ninja where the system lacks them.
install_libraries() {
  has "${CXX:-c++}" || fail "GCC 16, Clang 22 or a later release is needed. Set CXX to its path."
  conda_packages libraries 'catch2=3.16' 'llama.cpp=9222=cpu*' libcurl=8.23 libboost-devel=1.91
  export CMAKE_PREFIX_PATH=$deps/libraries${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  if ! has_cmake_4_4 || ! has ninja; then
    conda_packages tools 'cmake>=4.4' ninja
    PATH=$deps/tools/bin:$PATH
  fi
}

# configure PRESET [CMAKE OPTION...]: configures a preset of CMakePresets.json in build/PRESET.
configure() { cmake -S "$root" -B "$builds/$1" --log-level=WARNING --preset "$@" >&2; }

# Prints the option that makes Clang use the standard library of g++, wherever that is installed.
clang_standard_library() { echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"; }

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
