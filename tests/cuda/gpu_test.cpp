// The real module. The tests tagged [gpu] need a card, and run only when that tag is given.

#include <dlfcn.h>

#include <tidegate/kernels/cuda.hpp>
#include <tidegate/kernels/cuda/blas_library.hpp>
#include <tidegate/tests/cuda/comparisons.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;
using namespace tidegate::testing;

namespace {

bool is_loaded(const std::string& library) {
  return dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

}  // namespace

TEST_CASE("the module is found, and needs cuBLAS only once there is a GPU") {
  const std::string cublas = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  REQUIRE_FALSE(is_loaded(cublas));
  try {
    const kernels::BackendPtr backend = kernels::cuda_backend();
    CHECK(backend->name() == "cuda");
  } catch (const kernels::DeviceUnavailable& error) {
    CHECK_THAT(error.what(), mentions("NVIDIA driver") || mentions("The GPU"));
    CHECK_FALSE(is_loaded(cublas));
  }
  // Every function that the back end calls is in the real library, under the name that it asks for.
  CHECK_THAT(kernels::cuda::blas_library().status_string(CUBLAS_STATUS_ALLOC_FAILED), mentions("allocation"));
  CHECK(is_loaded(cublas));
}

TEST_CASE("every kernel agrees with float64", "[.][gpu]") { check_cases(kernels::cuda_backend()); }

TEST_CASE("the per-step GRU kernels agree with float64", "[.][gpu]") {
  check_cases(kernels::cuda_backend({.persistent_gru = false}), "gru");
}

TEST_CASE("threads may share a back end, or have one each", "[.][gpu]") {
  check_threads([] { return kernels::cuda_backend(); });
}

TEST_CASE("a full card says what to lower", "[.][gpu]") {
  CHECK_THROWS_AS(kernels::cuda_backend()->allocate(size_t{1} << 42), kernels::OutOfDeviceMemory);
}

TEST_CASE("whole training steps match the CPU's", "[.][gpu][sanitizer]") {
  check_training(kernels::cuda_backend({.persistent_gru = GENERATE(true, false)}));
}

// compute-sanitizer is too slow for every draw.
TEST_CASE("one draw of each family agrees with float64", "[.][sanitizer]") {
  check_cases(kernels::cuda_backend(), "", 1);
}
