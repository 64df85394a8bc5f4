#pragma once

#include <cstddef>
#include <functional>

namespace tidegate::testing {

/// How often any thread asks for heap memory, through malloc or operator new, while `work` runs.
size_t count_allocations(const std::function<void()>& work);

}  // namespace tidegate::testing
