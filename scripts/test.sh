#!/usr/bin/env bash
# usage: scripts/test.sh [CMAKE OPTION...]
# Builds the tests and examples in build/tests and runs the tests. Installs what is missing under .deps/.
source "$(dirname "$0")/dependencies.sh"

install_libraries
configure tests "$@"
cmake --build "$builds/tests" -- -k 0
ctest --test-dir "$builds/tests" --output-on-failure --no-tests=error --timeout 600
