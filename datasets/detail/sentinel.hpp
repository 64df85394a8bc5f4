#pragma once

#include <tidegate/datasets/options.hpp>

#include <optional>
#include <vector>

namespace tidegate::detail {

struct Sentinel {
  double code = 0;
  int count = 0;
};

/// A round code such as -999 that is frequent and far from the other values, and so plainly means "missing".
/// There is none under `--missing none`.
std::optional<Sentinel> find_sentinel(const std::vector<double>& observed, const ReadOptions& options);

}  // namespace tidegate::detail
