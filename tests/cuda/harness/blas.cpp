// cuBLAS's column-major product, with its rules for arguments.

#include <algorithm>

#include <tidegate/kernels/cuda/blas_library.hpp>
#include <tidegate/tests/cuda/harness/machine.hpp>

using namespace tidegate::harness;

struct cublasContext {
  cudaStream_t stream = nullptr;
  bool has_workspace = false;
};

namespace {

/// op(A), of `rows` x `columns`.
struct Operand {
  const float* data;
  cublasOperation_t operation;
  size_t leading, rows, columns;

  float at(size_t row, size_t column) const {
    return operation == CUBLAS_OP_N ? data[row + column * leading] : data[column + row * leading];
  }
  bool is_valid() const {
    const auto [height, width] =
        operation == CUBLAS_OP_N ? std::pair(rows, columns) : std::pair(columns, rows);
    return height > 0 && width > 0 && leading >= height &&
           is_on_device(data, ((width - 1) * leading + height) * sizeof(float));
  }
};

void multiply(float alpha, const Operand& a, const Operand& b, float beta, float* c, size_t ldc) {
  std::vector<float> a_by_columns(a.rows * a.columns), sums(a.rows);
  for (size_t i = 0; i < a_by_columns.size(); ++i) a_by_columns[i] = a.at(i % a.rows, i / a.rows);
  for (size_t column = 0; column < b.columns; ++column, c += ldc) {
    std::ranges::fill(sums, 0.0F);
    for (size_t k = 0; k < b.rows; ++k) {
      const float factor = b.at(k, column);
      for (size_t row = 0; row < a.rows; ++row) sums[row] += a_by_columns[k * a.rows + row] * factor;
    }
    for (size_t row = 0; row < a.rows; ++row) c[row] = alpha * sums[row] + (beta != 0 ? beta * c[row] : 0);
  }
}

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  static cublasContext of_the_one_card;
  *handle = &of_the_one_card;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  *handle = {stream, false};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes) {
  handle->has_workspace = is_on_device(workspace, bytes) && reinterpret_cast<uintptr_t>(workspace) % 256 == 0;
  return handle->has_workspace ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t a_operation,
                              cublasOperation_t b_operation, int m, int n, int k, const float* alpha,
                              const float* a, int lda, const float* b, int ldb, const float* beta, float* c,
                              int ldc) {
  const Operand left{a, a_operation, size_t(lda), size_t(m), size_t(k)};
  const Operand right{b, b_operation, size_t(ldb), size_t(k), size_t(n)};
  const Operand out{c, CUBLAS_OP_N, size_t(ldc), size_t(m), size_t(n)};
  // Without a workspace of the caller's, the real one would put allocations into the graph.
  if (!handle->has_workspace || !left.is_valid() || !right.is_valid() || !out.is_valid()) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const float factor = *alpha * settings().card.product_factor, kept = *beta;
  const cudaError_t status = enqueue(handle->stream, [=] { multiply(factor, left, right, kept, c, ldc); });
  return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

const char* cublasGetStatusString(cublasStatus_t) { return "cuBLAS refused its arguments"; }

const tidegate::kernels::cuda::BlasLibrary& tidegate::kernels::cuda::blas_library() {
  static const BlasLibrary library{cublasCreate_v2, cublasSetStream_v2, cublasSetWorkspace_v2, cublasSgemm_v2,
                                   cublasGetStatusString};
  return library;
}
