#pragma once

#include <tidegate/core/tensor.hpp>
#include <tidegate/datasets/schema.hpp>

namespace tidegate {

/// Where each kind of input lies among a schema's columns. Targets come first.
struct Columns {
  explicit Columns(const Schema& schema)
      : targets(schema.target_count()),
        categories(schema.count(InputColumn::Kind::category)),
        calendar(schema.count(InputColumn::Kind::calendar)),
        all(schema.width()) {}

  Index targets, categories, calendar, all;
  Index first_calendar = all - calendar;
  Index first_category = first_calendar - categories;
  Index features = first_category - targets;
};

/// What is known at a batch of origins, scaled.
struct Window {
  Tensor history;        ///< [batch, steps, columns]
  Tensor future;         ///< [batch, horizon, calendar columns]; empty when there are none
  Tensor last_observed;  ///< [batch, 1, targets]: unlike the history's last step, never a filled value
};

}  // namespace tidegate
