#!/usr/bin/env bash
# Builds the example outside the checkout, by one of the routes that an embedder has.
set -euxo pipefail
route=$1 source=$2 build=$3 libdir=$4

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/examples/custom_model" example

# Moving the prefix shows that the package holds no path to itself.
install_package() {
  cmake --install "$build" --prefix "$work/staging"
  mv staging prefix
}

# The manual's programs, of which two must print the tool's forecast.
check_manual() {
  page() { sh "$source/tests/support/page_code.sh" "$source/docs/$1" "$2 $3" >"$3"; }
  page library.md cpp forecast.cpp
  "$CXX" -std=c++23 forecast.cpp -o forecast_cpp "$@"
  cc -std=c99 -Wpedantic -Werror -fsyntax-only prefix/include/tidegate/tidegate.h
  for program in forecast stream; do
    page c.md c $program.c
    cc -std=c23 -Wall -Wextra -Wno-missing-field-initializers -Wpedantic -Werror $program.c -o $program "$@"
  done
  test "$(./stream)" = "100 110 120"
  [[ -x prefix/bin/tidegate ]] || return 0
  cp "$source/datasets/demo/seattle-weather.csv" .
  prefix/bin/tidegate fit seattle-weather.csv --target temp_max --horizon 7 --out run --preset bigru --epochs 1 --quiet
  prefix/bin/tidegate predict run seattle-weather.csv >expected.csv
  ./forecast_cpp | diff - expected.csv
  ./forecast | diff - <(tail -n +2 expected.csv | cut -d, -f1-5)
}

case $route in
  find_package)
    install_package
    test -z "$(find prefix/include -name detail -o -name eigen -o -name simd -o -name cuda)"
    cmake -S example -B build -DCMAKE_PREFIX_PATH="$work/prefix"
    cmake --build build
    build/custom_model
    ;;
  pkg_config)
    install_package
    read -ra flags <<<"$(PKG_CONFIG_PATH="prefix/$libdir/pkgconfig" pkg-config --cflags --libs tidegate)"
    # With every public header and the whole library, a missing header or dependency cannot go unnoticed.
    find prefix/include -type f -name '*.hpp' -printf '#include <%P>\n' >headers.cpp
    "$CXX" -std=c++23 example/main.cpp headers.cpp -o custom_model \
      -Wl,--whole-archive "prefix/$libdir"/libtidegate.* -Wl,--no-whole-archive "${flags[@]}"
    export LD_LIBRARY_PATH="prefix/$libdir"
    ./custom_model
    check_manual "${flags[@]}"
    ;;
  add_subdirectory)
    cp "$source/tests/package/subdirectory/CMakeLists.txt" example
    cmake -S example -B build -DTIDEGATE_SOURCE="$source" -DTIDEGATE_WERROR=ON
    cmake --build build --target embedder
    grep -F example/main.cpp build/compile_commands.json | grep -F '"command"' >command
    test -z "$(grep -E -e ' -(W|O|fopenmp|DEigen|DNDEBUG|DFMT|DHWY)' command)"
    ;;
  *) exit 2 ;;
esac
