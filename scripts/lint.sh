#!/usr/bin/env bash
# usage: scripts/lint.sh style | tidy [CMAKE OPTION...]
# style: clang-format 16, ruff, mypy, the order of folders, and whether the single header is current.
# tidy: clang-tidy on all C++ code. It parses as C++23 with libc++ and the newest Boost, warnings included.
source "$(dirname "$0")/dependencies.sh"
cd "$root"

files() { git ls-files -z --cached --others --exclude-standard -- "$@" ':!single_include'; }

style() {
  local status=0
  python_packages lint
  files '*.hpp' '*.cpp' | xargs -0 clang-format-16 --dry-run -Werror || status=1
  files '*.py' | xargs -0 "$python" -m ruff check --quiet || status=1
  files '*.py' | xargs -0 "$python" -m ruff format --diff --quiet || status=1
  files '*.py' | xargs -0 "$python" -m mypy --no-error-summary || status=1
  "$python" scripts/check_layout.py || status=1
  "$python" scripts/single_header.py --check || status=1
  return $status
}

tidy() {
  local include=$deps/libc++/include options
  install_libraries
  install_libcxx
  configure tidy -DSTRICTLY_BUILD_TESTS=ON -DSTRICTLY_BUILD_EXAMPLES=ON -DSTRICTLY_BUILD_FUZZERS=ON \
    -DCMAKE_CXX_STANDARD=23 -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON "$@"
  # Catch2's macros use __COUNTER__, which this Clang reports as an extension.
  options=(-nostdinc++ "-isystem$include/c++/v1" "-isystem$include" -Wno-unknown-warning-option)
  {
    sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$builds/tidy/compile_commands.json"
    printf "$root/%s\n" scripts/*.cpp tests/package/*.cpp
  } | awk '!seen[$0]++' | tr '\n' '\0' |
    xargs -0 -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" "$deps/libc++/bin/clang-tidy" --quiet -p "$builds/tidy" \
      --config-file=.clang-tidy "${options[@]/#/--extra-arg-before=}" --extra-arg=-Wno-c2y-extensions
}

case ${1:-} in
  style | tidy) "$@" ;;
  *) fail "usage: $0 style | tidy [CMAKE OPTION...]" ;;
esac
