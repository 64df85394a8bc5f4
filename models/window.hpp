#pragma once

#include <tidegate/core/ops.hpp>
#include <tidegate/datasets/schema.hpp>

namespace tidegate {

/// Where each kind of input lies among a schema's columns: targets, features, categories, then those that are
/// known ahead, of which the calendar's are the last.
struct Columns {
  explicit Columns(const Schema& schema)
      : targets(schema.target_count()),
        categories(schema.count(InputColumn::Kind::category)),
        calendar(schema.count(InputColumn::Kind::calendar)),
        known(schema.count(InputColumn::Kind::future) + calendar),
        all(schema.width()) {}

  Index targets, categories, calendar, known, all;
  Index first_known = all - known;
  Index first_category = first_known - categories;
  Index features = first_category - targets;
};

/// Consecutive steps after an origin, counted from 1.
struct Steps {
  Index first, count;
};

/// What is known at a batch of origins, scaled.
struct Window {
  Tensor history;        ///< [batch, steps, columns]
  Tensor future;         ///< [batch, steps after the origin, columns known ahead]; empty when there are none
  Tensor last_observed;  ///< [batch, 1, targets]: unlike the history's last step, never a filled value

  Tensor future_at(Steps steps) const {
    return future ? slice(future, 1, steps.first - 1, steps.count) : future;
  }
};

}  // namespace tidegate
