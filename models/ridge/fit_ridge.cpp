#include <tidegate/models/ridge/fit_ridge.hpp>

#include <algorithm>

#include <tidegate/models/ridge/detail/regression.hpp>

namespace tidegate {
namespace {

/// A line fitted to an input says little about values far beyond those seen, as after a change of sensor or
/// unit. Twice the largest leaves room for a trend.
void fit_bounds(const Ridge& ridge, const Dataset& data, const std::vector<int32_t>& origins) {
  std::vector<float> bounds(ridge.bounds().count());
  for (const int32_t origin : origins) {
    const float* newest = &data.inputs[(Index{data.tail_row(origin)} + kTailSteps - 1) * data.width()];
    for (size_t i = 0; i < bounds.size(); ++i) bounds[i] = std::max(bounds[i], 2 * std::abs(newest[i]));
  }
  ridge.bounds().assign(std::move(bounds));
}

}  // namespace

int fit_ridge(const Model& model, const Tables& tables, const Windows& windows,
              const kernels::BackendPtr& backend) {
  const std::optional<Ridge>& solved = model.ridge();
  if (!solved) return 0;
  // More windows than these hardly change the choice.
  constexpr size_t kMostValidationWindows = 4000;
  const std::vector<int32_t> validation = sample_origins(windows.validation, kMostValidationWindows);
  fit_bounds(*solved, *tables.data, windows.train);
  regression::Regression solver(model, *solved, tables, windows.train, backend);
  std::vector<Ridge::Recipe>& recipes = solved->recipes();
  recipes.resize(model.schema().target_count());
  Index longest = 1;
  for (Index target = 0; target < std::ssize(recipes); ++target) {
    recipes[target] = solver.choose(target, validation);
    solver.solve(target, recipes[target]);
    longest = std::max(longest, recipes[target].lookback);
  }
  return static_cast<int>(longest);
}

void fit_ridge_again(const Model& model, const Model& first, const Tables& tables, const Windows& windows,
                     const std::vector<int32_t>& origins, const kernels::BackendPtr& backend) {
  const std::optional<Ridge>&solved = model.ridge(), &chosen = first.ridge();
  if (!solved || !chosen) return;
  std::vector<Ridge::Recipe>& recipes = solved->recipes() = chosen->recipes();
  if (recipes.empty()) fit_ridge(model, tables, windows, backend);
  fit_bounds(*solved, *tables.data, origins);
  regression::Regression solver(model, *solved, tables, origins, backend);
  for (Index target = 0; target < std::ssize(recipes); ++target) solver.solve(target, recipes[target]);
}

}  // namespace tidegate
