#pragma once

#include <tidegate/models/window.hpp>

namespace tidegate {

/// The scale on which a model sees its targets. Counts, loads and concentrations vary more where they are
/// higher; their roots or logarithms less so. Both are taken about the targets' true zero, are mirrored below
/// it, and have value 0 and slope 1 where the scaled target is 0.
class Transform {
 public:
  /// "none", "root" or "log". It changes nothing for a schema that it does not suit.
  Transform(const std::string& kind, const Schema& schema);

  /// Whether no target has been negative, and a window tells where each one's zero is.
  static bool suits(const Schema& schema);

  /// These take scaled values, [..., targets].
  Tensor apply(const Tensor& scaled) const;
  Tensor invert(const Tensor& transformed) const;

 private:
  Tensor curve(const Tensor& x) const;

  bool is_log_;
  /// Empty where nothing is changed.
  Tensor centre_, curve_at_centre_, stretch_;
};

}  // namespace tidegate
