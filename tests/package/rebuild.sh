#!/usr/bin/env bash
# The checks behind `./run package`, each of which compiles the library again. Usage: rebuild.sh [ROUTE...]
set -euxo pipefail
source=$PWD
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} CXX=${CXX:-c++}
# pip's builds read CMAKE_ARGS too.
read -ra options <<<"${CMAKE_ARGS:-}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

shared() {
  cmake -S "$source" -B "$source/build-shared" -DBUILD_SHARED_LIBS=ON -DTIDEGATE_TESTS=OFF -DTIDEGATE_BENCH=OFF \
    -DCMAKE_INSTALL_LIBDIR=lib "${options[@]}"
  cmake --build "$source/build-shared"
  for way in find_package pkg_config; do
    bash "$source/tests/package/embed.sh" $way "$source" "$source/build-shared" lib
  done
}

subdirectory() {
  cp "$source"/examples/custom_model/* .
  sed -i "/^project/a add_subdirectory(\"$source\" tidegate)" CMakeLists.txt
  # This also checks that each file compiles alone.
  cmake -B build -DCMAKE_UNITY_BUILD=OFF "${options[@]}"
  cmake --build build
  build/custom_model
}

# Runs the manual's examples and the command in an environment that has nothing but the package.
check_installed() {
  /usr/bin/python3 -m venv venv
  venv/bin/pip install --quiet "$@"
  cp "$source/datasets/demo/seattle-weather.csv" .
  sh "$source/tests/support/page_code.sh" "$source/docs/python.md" python | venv/bin/python -
  venv/bin/tidegate predict run seattle-weather.csv
  # This command is a module, which the tool must find in the environment.
  venv/bin/tidegate export run --onnx model.onnx
}

wheel() {
  /usr/bin/python3 -m venv builder
  builder/bin/pip wheel --quiet --no-deps "$source"
  check_installed "$(echo tidegate-*.whl)[plot]"
}

# This takes the last commit, not the working tree.
git_url() { check_installed "git+file://$source" matplotlib; }

threads() {
  cmake -S "$source" -B "$source/build-threads" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-fsanitize=thread -g1' \
    -DTIDEGATE_CUDA=OFF -DTIDEGATE_TOOLS=OFF -DTIDEGATE_BENCH=OFF -DTIDEGATE_TEST_FOLDERS=embedding
  cmake --build "$source/build-threads" --target threads_tests
  # GCC's ThreadSanitizer cannot start under the wide address randomisation of recent kernels.
  setarch --addr-no-randomize "$source/build-threads/tests/embedding/threads_tests"
}

(($#)) || set -- shared subdirectory wheel git_url threads
for route; do
  mkdir "$work/$route"
  cd "$work/$route"
  $route
done
