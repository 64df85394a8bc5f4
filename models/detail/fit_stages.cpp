#include <tidegate/models/detail/fit_stages.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>
#include <tidegate/models/structural/fit_structural.hpp>

namespace tidegate {
namespace {

std::vector<Report::Part> describe_parts(const Dataset& data, const Windows& windows) {
  const auto describe = [&](const char* name, Part part, const std::vector<int32_t>& origins) {
    const auto [start, end] = data.span(part);
    return Report::Part{name, start, end, origins.size()};
  };
  return {describe("training", Part::train, windows.train),
          describe("validation", Part::validation, windows.validation),
          describe("test", Part::test, windows.test)};
}

/// Without any, a target's intervals would have nothing to go on.
void require_validation_labels(const Dataset& data) {
  const size_t targets = data.schema.target_count();
  for (size_t target = 0; target < targets; ++target) {
    const auto has_label = [&](const Series& series) {
      for (int row = series.split.validation.begin; row < series.split.validation.end; ++row) {
        if (!std::isnan(data.observed[row * targets + target])) return true;
      }
      return false;
    };
    if (std::ranges::any_of(data.series, has_label)) continue;
    const auto [start, end] = data.span(Part::validation);
    throw InputError(fmt::format(
        "{} has no value of '{}' from {} to {}, the whole validation part. Change --split or --target.",
        data.source, data.schema.columns[target].name, start, end));
  }
}

Trained with_windows(Model model, const Dataset& data, Windows windows) {
  Trained trained{.model = std::move(model), .windows = std::move(windows), .notes = data.notes};
  trained.model.trained_until = data.span(Part::validation).end;
  trained.kernels = cpu_backend(trained.model.settings())->name();
  trained.parts = describe_parts(data, trained.windows);
  trained.notes.append_range(trained.windows.notes);
  return trained;
}

}  // namespace

Trained set_up(const Settings& settings, const Tables& tables) {
  const Dataset& data = *tables.data;
  const bool picks_lookback = is_baseline(settings.model.name);
  const Settings resolved = resolve_settings(settings, data);
  const int lookback = !picks_lookback || settings.lookback != kAuto ? resolved.lookback : 1;
  // Before any weights are made, since their size may follow a window that is far too long.
  Windows windows = checked_windows(data, lookback);
  Model model =
      picks_lookback ? fit_baseline(settings, tables, cpu_backend(settings)) : Model(resolved, data.schema);
  if (model.settings().lookback != lookback) return set_up(std::move(model), data);
  Trained trained = with_windows(std::move(model), data, std::move(windows));
  trained.log_likelihood =
      fit_structural(trained.model, tables, trained.windows.train, cpu_backend(settings));
  return trained;
}

Trained set_up(Model model, const Dataset& data) {
  Windows windows = make_windows(data, model.settings().lookback);
  return with_windows(std::move(model), data, std::move(windows));
}

Windows checked_windows(const Dataset& data, int lookback) {
  Windows windows = make_windows(data, lookback);
  require_validation_labels(data);
  return windows;
}

}  // namespace tidegate
