#pragma once

#include <tidegate/datasets/detail/training_part.hpp>
#include <tidegate/datasets/schema.hpp>

namespace tidegate::detail {

/// The days, in order, of the yearly dates on which the target in the training part looks like a Sunday.
/// They reach 50 years to either side of that part's end. There are none unless it spans a year, in steps of
/// at most a day, and its Sundays stand out.
std::vector<Time> find_holidays(const TrainingPart& training, const Column& column, const InputColumn& target,
                                std::vector<std::string>& notes);

}  // namespace tidegate::detail
