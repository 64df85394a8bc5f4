#pragma once

#include <map>

#include <tidegate/models/ridge/detail/design.hpp>
#include <tidegate/models/ridge/detail/equations.hpp>

namespace tidegate::regression {

/// The regressions of one target after another on the same windows. Targets that have labels in the same ones
/// share the sums and the factors of the shared features.
class Regression {
 public:
  Regression(const Model& model, const Ridge& ridge, const Tables& tables,
             const std::vector<int32_t>& origins, const kernels::BackendPtr& backend);

  /// Of a target's recipes, the one whose solution has the least error on the validation windows.
  Ridge::Recipe choose(Index target, const std::vector<int32_t>& validation);
  /// Sets the target's weight in the model.
  void solve(Index target, const Ridge::Recipe& recipe);

 private:
  void sum_windows(Index target, Features features);
  /// The mean products of the features with `columns` of their blocks, down to the diagonal.
  Matrix mean_products(Features features, Features columns);
  const Matrix& shared_factor(Index first, double penalty);
  Equations equations(Features features, double penalty);
  Matrix moments(Features features) const;

  /// [penalties, lookbacks], for the recipes that pass over as much as `widest`.
  Matrix absolute_errors(Features widest, const std::vector<Index>& counts,
                         const std::vector<int32_t>& origins);
  Matrix coefficients(Features features, const Equations& factored, double penalty);

  const Ridge& ridge_;
  bool has_one_target_;
  Design design_;
  Products multiply_;
  std::vector<int32_t> origins_, labelled_;
  /// Over the labelled windows, for the last so many shared features.
  Matrix shared_gram_;
  std::map<std::pair<Index, double>, Matrix> shared_factors_;
  /// Of the features `summed_` of `target_`, with those that are its own and then with its changes.
  Matrix sums_;
  Features summed_{};
  Index target_ = -1;
};

}  // namespace tidegate::regression
