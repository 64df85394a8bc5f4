#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <tidegate/kernels/backend.hpp>

namespace tidegate {

/// Copies floats to a back end, widening them for the float64 oracle.
inline void upload_reals(const kernels::Backend& backend, void* to, std::span<const float> from) {
  if (backend.real_bytes() == sizeof(float)) return backend.upload(to, from.data(), from.size_bytes());
  const std::vector<double> wide(from.begin(), from.end());
  backend.upload(to, wide.data(), wide.size() * sizeof(double));
}

/// Copies reals from a back end into floats or doubles. It allocates only where the types differ.
template <class T>
void download_reals(const kernels::Backend& backend, std::span<T> to, const void* from) {
  if (backend.real_bytes() == sizeof(T)) return backend.download(to.data(), from, to.size_bytes());
  std::vector<std::conditional_t<sizeof(T) == sizeof(float), double, float>> other(to.size());
  backend.download(other.data(), from, other.size() * backend.real_bytes());
  std::ranges::copy(other, to.begin());
}

}  // namespace tidegate
