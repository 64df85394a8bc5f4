#include <tidegate/models/training/level_noise.hpp>

#include <numbers>

namespace tidegate {
namespace {

/// Of deviation 1. Dropout turns a one into 0 or 2, on every back end alike, and three such draws make a
/// bell.
Tensor noise_like(const Tensor& x) {
  const Tensor ones = 0 * x + 1.0;
  Tensor draws = -3 * ones;
  for (int i = 0; i < 3; ++i) draws = draws + dropout(ones, 0.5);
  return std::numbers::inv_sqrt3 * draws;
}

}  // namespace

Tensor with_noise(const Tensor& x, double deviation) {
  return deviation > 0 ? x + deviation * noise_like(x) : x;
}

Window with_level_noise(Window window, const Schema& schema, double deviation) {
  if (deviation == 0) return window;
  const Columns columns(schema);
  std::vector<float> deviations;
  for (const InputColumn& column : schema.columns) {
    const Index place = std::ssize(deviations);
    const bool is_feature = place >= columns.targets && place < columns.first_category,
               is_year = column.kind == InputColumn::Kind::calendar && column.name.starts_with("year_");
    deviations.push_back(is_feature || is_year ? static_cast<float>(deviation) : 0);
  }
  const Tensor offsets = noise_like(slice(window.history, 1, -1, 1)) * constant({columns.all}, deviations);
  window.history = window.history + offsets;
  if (window.future) window.future = window.future + slice(offsets, 2, columns.first_known, columns.known);
  return window;
}

}  // namespace tidegate
