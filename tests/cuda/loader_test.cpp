#include <tidegate/kernels/detail/cuda_module.hpp>
#include <tidegate/tests/cuda/comparisons.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

using namespace tidegate;
using namespace tidegate::testing;

TEST_CASE("a loaded module computes, and its exceptions keep their types") {
  const kernels::BackendPtr backend = kernels::open_cuda_module(TIDEGATE_STAND_IN);
  CHECK(backend->name() == "cuda");
  check_against_float64(gru_of_width(5).problem(0), backend);
  CHECK_THROWS_AS(backend->allocate(size_t{1} << 40), kernels::OutOfDeviceMemory);
}

TEST_CASE("a damaged module is refused by name") {
  const ScratchFolder folder;
  const std::string path = folder.write("libtidegate_cuda.so", "cut short");
  CHECK_THROWS_AS(kernels::open_cuda_module(path), kernels::DeviceUnavailable);
  CHECK_THROWS_WITH(kernels::open_cuda_module(path), mentions(path));
}

TEST_CASE("a module refuses a library whose calls differ from its own") {
  const kernels::CudaOptions options;
  kernels::BackendPtr backend;
  CHECK_THROWS_WITH(tidegate_open_cuda_v1(kernels::kModuleInterface + 1, &options, &backend),
                    mentions("another version"));
}
