#!/usr/bin/env bash
# usage: scripts/lint.sh style | tidy [CMAKE OPTION...]
# style: clang-format 22, ruff, mypy, what each part includes, and whether the single header is current.
# tidy: clang-tidy 22 on all C++ code, with Clang's own warnings.
source "$(dirname "$0")/dependencies.sh"
cd "$root"

files() { git ls-files -z --cached --others --exclude-standard -- "$@" ':!single_include'; }

style() {
  local status=0
  python_packages lint
  files '*.hpp' '*.ipp' '*.cpp' | xargs -0 clang-format-22 --dry-run -Werror || status=1
  files '*.py' | xargs -0 "$python" -m ruff check --quiet || status=1
  files '*.py' | xargs -0 "$python" -m ruff format --diff --quiet || status=1
  files '*.py' | xargs -0 "$python" -m mypy --no-error-summary || status=1
  "$python" scripts/check_layout.py || status=1
  "$python" scripts/single_header.py --check || status=1
  return $status
}

tidy() {
  install_libraries
  CXXFLAGS=$(clang_standard_library) configure tidy "$@"
  {
    sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$builds/tidy/compile_commands.json"
    printf "$root/%s\n" scripts/*.cpp tests/package/*.cpp
  } | awk '!seen[$0]++' | tr '\n' '\0' |
    xargs -0 -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" clang-tidy-22 --quiet -p "$builds/tidy" --config-file=.clang-tidy
}

case ${1:-} in
  style | tidy) "$@" ;;
  *) fail "usage: $0 style | tidy [CMAKE OPTION...]" ;;
esac
