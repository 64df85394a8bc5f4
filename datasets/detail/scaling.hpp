#pragma once

#include <tidegate/datasets/schema.hpp>

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace tidegate::detail {

enum class Scaler { standard, minmax, robust };

inline double scaled(double value, const Scale& scale) { return (value - scale.offset) / scale.scale; }

/// Whether a model can make anything of the value. One that is a billion deviations off is a wrong unit or a
/// code, and would give a wild forecast in a narrow band. A column that was constant has only a nominal
/// deviation, so there it is enough that the square fits a float.
inline bool can_scale(double value, const Scale& scale) {
  return std::abs(value - scale.offset) <= (scale.deviation == 1 ? 1e18 : 1e9) * scale.deviation &&
         std::abs(scaled(value, scale)) <= std::numeric_limits<float>::max();
}

Scaler scaler_named(const std::string& name);

/// The scale of observed values, of which there must be some.
Scale fit_scale(std::vector<double> observed, Scaler scaler, const InputColumn& input);

/// The scale over all series, which is the only one of a plain file.
Scale overall_scale(const InputColumn& input);

/// One series' scale from some of its values, or the overall scale where they tell nothing.
Scale series_scale(std::span<const double> values, Scaler scaler, const InputColumn& input);

/// How many observed rows a series of a long table needs for a scale of its own.
int rows_for_a_scale(Step step);

}  // namespace tidegate::detail
