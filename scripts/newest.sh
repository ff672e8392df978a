#!/usr/bin/env bash
# usage: scripts/newest.sh [--tests] [TOOLCHAIN:STANDARD...]
# Builds and runs the README's first program with the newest compilers and Boost of conda-forge, warnings as
# errors. TOOLCHAIN is gcc, clang or libc++ (Clang with it) and STANDARD is 20 or 23; the default is all six.
# --tests also runs the unit tests, except with libc++, for which Catch2 is not packaged.
source "$(dirname "$0")/dependencies.sh"

with_tests=false
if [[ ${1:-} == --tests ]]; then
  with_tests=true
  shift
fi
[[ $# -ne 0 ]] || set -- {gcc,clang,libc++}:{20,23}

for combination; do
  toolchain=${combination%:*} standard=${combination#*:}
  case $toolchain in
    gcc) prefix=$deps/gcc compiler=(g++) && conda_packages gcc gxx=16 libboost-devel=1.91 ;;
    clang) prefix=$deps/clang compiler=(clang++) && conda_packages clang clangxx=23 libboost-devel=1.91 ;;
    libc++) prefix=$deps/libc++ compiler=(clang++ -stdlib=libc++) && install_libcxx ;;
    *) fail "there is no toolchain $toolchain" ;;
  esac
  compiler[0]=$prefix/bin/${compiler[0]}
  say "$("${compiler[@]}" --version | sed -n 1p) ${compiler[*]:1}, C++$standard"

  name=newest-$toolchain-$standard
  mkdir -p "$builds/$name"
  { readme_block cpp && echo '#include <boost/json/src.hpp>'; } >"$builds/$name/first.cpp"
  "${compiler[@]}" "-std=c++$standard" -O2 -Wall -Wextra -Wpedantic -Wconversion -Werror "-I$root/include" \
    -isystem "$prefix/include" "-Wl,-rpath,$prefix/lib" "$builds/$name/first.cpp" -o "$builds/$name/first"
  "$builds/$name/first" | diff - <(readme_block text)

  if $with_tests && [[ $toolchain != libc++ ]]; then
    install_libraries
    configure "$name" "-DCMAKE_CXX_COMPILER=${compiler[0]}" "-DCMAKE_CXX_STANDARD=$standard" \
      "-DBoost_ROOT=$prefix" -DSTRICTLY_BUILD_TESTS=ON -DSTRICTLY_WERROR=ON
    cmake --build "$builds/$name" --target unit_tests
    ctest --test-dir "$builds/$name" --output-on-failure --label-regex unit
  fi
done
