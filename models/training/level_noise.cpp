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

LevelNoise::LevelNoise(const Tensor& history, const Schema& schema, double deviation) {
  if (deviation == 0) return;
  const Columns columns(schema);
  std::vector<float> deviations;
  for (const InputColumn& column : schema.columns) {
    const Index place = std::ssize(deviations);
    const bool is_feature = place >= columns.targets && place < columns.first_category,
               is_year = column.kind == InputColumn::Kind::calendar && column.name.starts_with("year_");
    deviations.push_back(is_feature || is_year ? static_cast<float>(deviation) : 0);
  }
  offsets_ = noise_like(slice(history, 1, -1, 1)) * constant({columns.all}, deviations);
}

Tensor LevelNoise::added_to(const Tensor& steps) const {
  return offsets_ && steps ? steps + slice(offsets_, 2, -steps.size(2), steps.size(2)) : steps;
}

}  // namespace tidegate
