#pragma once

// The calls that end a step.

#include <tidegate/kernels/calls/basic.hpp>

namespace tidegate::kernels {

/// Adds elements [first, first + count) of every slice's gradients, in order, into the first slice's.
struct SumGradients {
  void* gradients;  ///< [slices, slice_stride]
  Index slices, slice_stride, first, count;
  double* squares;  ///< receives the sum of the squared sums
};

/// The partial sums that decide whether a step is taken, and how it is scaled.
struct StepTotals {
  const void *losses = nullptr, *weights = nullptr;  ///< one real per slice
  const double* squares = nullptr;                   ///< one per slice, from SumGradients
  Index slices = 0;
};

enum class Optimizer { sgd, adam, adamw };

struct UpdateRule {
  Optimizer optimizer = Optimizer::adam;
  double momentum = 0.9;  ///< SGD's momentum, or Adam's first beta
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0;
  double clip_norm = 0;  ///< of the whole gradient; 0 for none
};

/// Divides by the total weight, clips and updates elements [first, first + count), in one pass.
struct Update {
  UpdateRule rule;
  StepTotals totals;
  const StepState* state;
  Index first, count;
  const void* gradients;
  void *parameters, *first_moment, *second_moment;
};

/// Advances the counters, and adds the step's loss to the running sums where there are totals.
struct EndStep {
  StepState* state;
  StepTotals totals;
};

}  // namespace tidegate::kernels
