#pragma once

// What the parts of the harness share.

#include <cuda_runtime.h>

#include <mutex>

#include <tidegate/tests/cuda/harness/harness.hpp>

namespace tidegate::harness {

/// Held by every stand-in function: the pretended card does one thing at a time.
std::recursive_mutex& machine_mutex();
Activity& activity();

/// 0 ... count - 1, in the order that the settings ask for.
std::vector<int> in_order(int count);

/// Notes what a real card would refuse or get wrong. The next synchronisation fails with the first such note.
void fault(const std::string& what);
std::string take_fault();

/// Runs each thread of the grid as a fiber.
void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& kernel);

/// Adds work to the stream, or to the graph that it is capturing.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/// Memory that the host cannot touch, filled with NaN, and followed by a page that nothing can. Null if the
/// card is full.
void* allocate_on_device(size_t bytes);
void free_on_device(void* data);
/// Whether the range lies within one allocation.
bool is_on_device(const void* data, size_t bytes);
/// Opens the device's memory while `work` runs, and then looks for writes past the end of an allocation.
void with_device_memory(const std::function<void()>& work);

/// Bytes of this value make a NaN of any width.
inline constexpr unsigned char kPoison = 0xff;

}  // namespace tidegate::harness
