#pragma once

#include <tidegate/datasets/detail/training_part.hpp>
#include <tidegate/datasets/schema.hpp>

namespace tidegate::detail {

/// Refuses known-future columns that reproduce a target in the training part, alone or linearly together.
void refuse_future_leak(const TrainingPart& training, const Schema& schema);

}  // namespace tidegate::detail
