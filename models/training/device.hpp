#pragma once

#include <tidegate/models/training/batches.hpp>

namespace tidegate {

/// The CPU back end with the threads that the settings ask for, under this thread's ThreadRation if any.
kernels::BackendPtr cpu_backend(const Settings& settings);

/// The GPU only where the settings insist on it: a forecast takes less time than starting one.
/// Throws InputError, saying what is missing, if they do and there is none.
kernels::BackendPtr forecasting_backend(const Settings& settings);

/// The device that the model's settings name. With "auto" that is the GPU if there is one and it agrees with
/// the CPU on the first of these windows; where it does not, a note says so.
kernels::BackendPtr training_backend(const Model& model, const Tables& tables,
                                     std::span<const int32_t> origins, std::vector<std::string>& notes);

/// The first thing that differs, of one batch's loss and gradients, between two back ends; empty if nothing
/// does.
std::string first_disagreement(const Model& model, const Tables& tables, std::span<const int32_t> origins,
                               const kernels::BackendPtr& trusted, const kernels::BackendPtr& checked);

}  // namespace tidegate
