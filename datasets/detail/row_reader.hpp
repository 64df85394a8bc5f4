#pragma once

#include <tidegate/datasets/detail/cell_values.hpp>
#include <tidegate/datasets/row.hpp>

#include <span>

namespace tidegate::detail {

/// Reads raw rows for a run of a schema's inputs, of which it refers to the schema and the scales.
class RowReader {
 public:
  RowReader(const Schema& schema, std::span<const Scale> scales, int first_input, int inputs);

  /// The file's columns that give these inputs, in the order of a row's cells.
  const std::vector<std::string>& columns() const { return columns_; }

  /// Each input's value before scaling: a category's slot, and NaN where the cell is missing or outside its
  /// limits. It is valid until the next row. Throws InputError.
  std::span<const double> read(std::span<const Cell> row);

 private:
  double value_of(Cell cell, const InputColumn& input, const Scale& scale) const;

  std::span<const InputColumn> inputs_;
  std::span<const Scale> scales_;
  MissingValues missing_;
  std::vector<std::string> columns_;
  std::vector<size_t> cell_of_input_;
  std::vector<double> values_;
};

/// Whether the input tells labels apart, so that the first of several rows counts and not their mean.
bool takes_labels(const InputColumn& input);

/// What a row gives the input where its cell is missing.
inline double if_empty(const InputColumn& input) {
  return input.form == InputColumn::Form::mark ? 0 : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace tidegate::detail
