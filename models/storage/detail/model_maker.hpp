#pragma once

#include <tidegate/models/model.hpp>

namespace tidegate::detail {

/// Makes the untrained models that a file describes. A few bytes of settings can describe gigabytes of
/// weights, so it first makes sure that the file could hold them.
class ModelMaker {
 public:
  /// The schema must outlive it.
  ModelMaker(const Schema& schema, Index weights_in_file) : schema_(schema), weights_left_(weights_in_file) {}

  /// Throws InputError with the reason, for the caller to name the file.
  Model operator()(const Settings& settings);

 private:
  void check_size(const Settings& settings) const;

  const Schema& schema_;
  Index weights_left_;
};

}  // namespace tidegate::detail
