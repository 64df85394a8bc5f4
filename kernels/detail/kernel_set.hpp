#pragma once

#include <vector>

#include <tidegate/kernels/backend.hpp>

namespace tidegate::kernels {

/// One implementation of every call on the CPU. Memory and threading are common to all of them.
struct KernelSet {
  const char* name;
  size_t real_bytes;
  void (*execute)(const Call&);
  Workspace (*workspace)(const Call&);
};

/// For float and double.
template <class T>
KernelSet eigen_kernels();

/// One set per instruction set that this machine has, fastest first.
std::vector<KernelSet> simd_kernels();
/// Those of them that can round the operands of products to bfloat16, with "-bf16" after their names.
std::vector<KernelSet> bfloat16_kernels();

template <class T>
T* as(void* data) {
  return static_cast<T*>(data);
}

template <class T>
const T* as(const void* data) {
  return static_cast<const T*>(data);
}

}  // namespace tidegate::kernels
