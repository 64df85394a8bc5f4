#pragma once

#include <tidegate/datasets/detail/training_part.hpp>
#include <tidegate/datasets/options.hpp>
#include <tidegate/datasets/schema.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

struct ChosenColumn {
  int column;
  InputColumn::Kind kind;
  /// `sine` stands for both columns of an angle, and `label` for one column for each label.
  InputColumn::Form form = InputColumn::Form::value;
};

/// The columns that `--target all` stands for.
std::vector<int> usable_number_columns(const TrainingPart& training, const DataOptions& options);

/// The inputs that come from the table, in input order. Notes what it leaves out.
std::vector<ChosenColumn> choose_columns(const TrainingPart& training, const std::vector<int>& targets,
                                         const DataOptions& options, std::vector<std::string>& notes);

}  // namespace tidegate::detail
