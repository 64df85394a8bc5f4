#pragma once

#include <tidegate/datasets/dataset.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate {

/// Windows, each named by its origin: the row of the last time seen. Its inputs are the rows
/// (origin - lookback, origin] and its labels the rows (origin + gap, origin + gap + horizon].
struct Windows {
  std::vector<int32_t> train;
  std::vector<int32_t> validation;
  std::vector<int32_t> test;
  int mostly_filled = 0;  ///< Training windows left out because over half of their target history is filled.
  std::vector<std::string> notes;
};

/// The windows of each part. Validation and test origins do not depend on the lookback, and only a part that
/// was asked to be empty has none: otherwise an InputError says how many rows are needed.
Windows make_windows(const Dataset& data, int lookback);

/// Every origin with a whole window whose labels all lie in the part, at least one of them observed.
std::vector<int32_t> scored_origins(const Dataset& data, Part part, int lookback);

/// The scored origins, less those with over half of their target history filled. Padding counts as
/// filled, except in a series that would then have no window.
std::vector<int32_t> training_origins(const Dataset& data, Part part, int lookback);

/// Each series' last row, from which its forecast starts. Throws InputError for fewer than `lookback` rows.
std::vector<int32_t> forecast_origins(const Dataset& data, int lookback);

}  // namespace tidegate
