#!/usr/bin/env bash
# usage: tests/package/run.sh ROUTE [strictly | compiled]
# Builds the README's first program outside the checkout, and compares what it prints with the README.
# ROUTE is find_package, fetch_content, subdirectory, single_header or conan.  The second argument is the target.
source "$(dirname "$0")/../../scripts/dependencies.sh"

route=${1:?name a route}
mode=${2:-strictly}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root"/tests/package/{CMakeLists.txt,components.cpp} .
readme_block cpp >first.cpp

build_with_cmake() {
  cmake -S . -B build -G Ninja "-DROUTE=$route" "-DMODE=$mode" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  cmake --build build --target first
  if grep -E -- ' -W[a-z]' build/compile_commands.json; then fail "a warning flag reached the consumer"; fi
  [[ $(ctest --test-dir build --show-only) == *'Total Tests: 0'* ]] || fail "tests reached the consumer"
  mv build/first .
}

install_libraries
case $route in
  find_package)
    cmake -S "$root" -B library -G Ninja
    cmake --install library --prefix "$work/installed" >/dev/null
    mv installed moved
    rm -r library
    if grep -rF -e "$root" -e "$work" moved/share/cmake; then fail "the package is not relocatable"; fi
    build_with_cmake "-DCMAKE_PREFIX_PATH=$work/moved" '-DCOMPONENTS=llama;curl'
    cmake --build build --target components
    build/components
    ;;
  fetch_content) build_with_cmake "-DSTRICTLY_SOURCE=file://$root" ;;
  subdirectory)
    build_with_cmake "-DSTRICTLY_SOURCE=$root"
    if [[ $mode == compiled ]]; then
      cmake --build build --target mixed >mixed.log && fail "the two modes link into one program"
      grep -q in_all_files_or_in_none mixed.log || fail "$(<mixed.log)"
    fi
    ;;
  single_header)
    cp -r "$root/single_include/strictly" .
    printf '#include <%s>\n' strictly/{strictly,llama,curl}.hpp boost/json/src.hpp >second.cpp
    flags=(-std=c++23 -I. -isystem "$deps/libraries/include")
    if [[ $mode == compiled ]]; then
      echo '#include <strictly/src.hpp>' >>second.cpp
      flags+=(-DSTRICTLY_SEPARATE_COMPILATION)
    fi
    "${CXX:-c++}" "${flags[@]}" first.cpp second.cpp -o first
    ;;
  conan)
    python_packages package
    export CONAN_HOME=$work/conan PATH=$deps/python/bin:$PATH
    conan profile detect -vquiet >/dev/null
    printf '[platform_requires]\nboost/1.91.0\n' >>"$CONAN_HOME/profiles/default"
    # The profile says that the system has Boost, so the compiler must find it unaided.
    export CPLUS_INCLUDE_PATH=$deps/libraries/include LIBRARY_PATH=$deps/libraries/lib LD_RUN_PATH=$deps/libraries/lib
    conan create "$root" --no-remote -s compiler.cppstd=23 -vwarning
    conan install --requires 'strictly/[*]' --no-remote -s compiler.cppstd=23 -s build_type=Debug -vwarning \
      -g CMakeDeps -g CMakeToolchain --output-folder packages
    build_with_cmake --toolchain packages/conan_toolchain.cmake -DCMAKE_BUILD_TYPE=Debug
    ;;
  *) fail "there is no route $route" ;;
esac
./first | diff - <(readme_block text)
