#pragma once

#include <tidegate/datasets/dataset.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tidegate {

/// Windows, each named by its origin: the row of the last time seen. Its inputs are the rows
/// (origin - lookback, origin] and its labels the rows (origin, origin + horizon].
struct Windows {
  std::vector<int32_t> train;
  std::vector<int32_t> validation;
  std::vector<int32_t> test;
  int mostly_filled = 0;  ///< Training windows left out because over half of their target history is filled.
  std::vector<std::string> notes;
};

/// The windows of each part. Validation and test origins do not depend on the lookback, and only a part that
/// was asked to be empty has none: otherwise an InputError says how many rows are needed.
Windows make_windows(const Dataset& data, int lookback, int horizon);

/// Every origin with a whole window whose labels all lie in `labels`, at least one of them observed.
std::vector<int32_t> scored_origins(const Dataset& data, RowRange labels, int lookback, int horizon);

/// The scored origins, less those with over half of their target history filled.
std::vector<int32_t> training_origins(const Dataset& data, RowRange labels, int lookback, int horizon);

/// The last row, from which a forecast starts. Throws InputError when there are fewer than `lookback` rows.
int32_t forecast_origin(const Dataset& data, int lookback);

}  // namespace tidegate
