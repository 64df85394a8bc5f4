#include <tidegate/models/transform.hpp>

#include <algorithm>
#include <cmath>

namespace tidegate {
namespace {

/// In scaled units. It keeps the slope finite at zero.
constexpr double kShift = 0.1;
/// Further from zero either curve is nearly straight, and would only cost precision.
constexpr double kFurthestZero = 20;

std::span<const InputColumn> targets_of(const Schema& schema) {
  return std::span(schema.columns).first(schema.target_count());
}

}  // namespace

bool Transform::suits(const Schema& schema) {
  // The series of a long table each have a zero of their own.
  return schema.series.empty() && std::ranges::all_of(targets_of(schema), [](const InputColumn& column) {
           return column.never_negative && column.offset <= kFurthestZero * column.scale;
         });
}

Transform::Transform(const std::string& kind, const Schema& schema) : is_log_(kind == "log") {
  if (kind == "none" || !suits(schema)) return;
  std::vector<float> centre, curve_at_centre, stretch;
  for (const InputColumn& column : targets_of(schema)) {
    const double x = centre.emplace_back(column.offset / column.scale), root = std::sqrt(x + kShift);
    curve_at_centre.push_back(is_log_ ? std::log1p(x / kShift) : root - std::sqrt(kShift));
    stretch.push_back(is_log_ ? x + kShift : 2 * root);
  }
  const Shape shape{std::ssize(centre)};
  centre_ = constant(shape, centre);
  curve_at_centre_ = constant(shape, curve_at_centre);
  stretch_ = constant(shape, stretch);
}

Tensor Transform::curve(const Tensor& x) const {
  if (is_log_) return log((relu(x) + kShift) / (relu(-1 * x) + kShift));
  return x / (sqrt(abs(x) + kShift) + std::sqrt(kShift));
}

Tensor Transform::apply(const Tensor& scaled) const {
  return centre_ ? (curve(scaled + centre_) - curve_at_centre_) * stretch_ : scaled;
}

Tensor Transform::invert(const Tensor& transformed) const {
  if (!centre_) return transformed;
  const Tensor y = transformed / stretch_ + curve_at_centre_;
  return (is_log_ ? kShift * (exp(relu(y)) - exp(relu(-1 * y))) : y * (abs(y) + 2 * std::sqrt(kShift))) -
         centre_;
}

}  // namespace tidegate
