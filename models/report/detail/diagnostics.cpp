#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <tidegate/models/report/detail/chart.hpp>
#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/sections.hpp>
#include <tidegate/models/report/detail/time_axis.hpp>

namespace tidegate::page {
namespace {

std::string coverage_in_words(const Report::Coverage& range) {
  // Five points for an 80% range, and less for a wider one, where they would double the misses.
  const double tolerance = std::clamp((100 - range.level) / 2, 1.0, 5.0);
  if (range.measured < range.level - tolerance) return "too narrow: expect more surprises than promised";
  return range.measured > range.level + tolerance ? "wider than it needed to be" : "close to its promise";
}

std::string coverage_bar(const Report::Coverage& range) {
  const std::string words =
      fmt::format(" held {} of outcomes, {}.", percent(range.measured), coverage_in_words(range));
  return element("p",
                 text_element("strong", fmt::format("The {} range", percent(range.level))) + escaped(words)) +
         fmt::format(
             R"(<svg class="meter" aria-hidden="true"><rect class="track" y="6" width="100%" height="12"/>)"
             R"(<rect class="area shade5" y="6" width="{0:.1f}%" height="12"/>)"
             R"(<line class="promise" x1="{1:.1f}%" x2="{1:.1f}%" y2="24"/></svg>)",
             range.measured, range.level);
}

}  // namespace

std::string error_by_step(const Report& report) {
  constexpr size_t kBaselineStyles = 3;
  Chart chart{
      .description = "Average miss by step ahead", .time_title = "Steps ahead", .includes_zero = true};
  size_t steps = 0;
  for (const Report::Scores& scores : report.scores) {
    const size_t index = chart.lines.size();
    chart.lines.push_back(
        {scores.name, index == 0 ? "model" : fmt::format("baseline{}", (index - 1) % kBaselineStyles + 1),
         scores.mae_per_step});
    steps = std::max(steps, scores.mae_per_step.size());
  }
  // A single step would repeat the score table.
  if (steps < 2) return "";
  const std::vector<std::string> times = counted(steps);
  chart.times = times;
  return introduced(
      fmt::format("The average miss (MAE) at each distance into the future, in {}. Lower is better.",
                  error_unit(report)),
      draw(chart));
}

std::string loss_curves(const Report& report) {
  const std::vector<std::string> epochs =
      counted(std::max(report.train_loss.size(), report.validation_loss.size()));
  Chart chart{.description = "Loss by epoch", .times = epochs, .time_title = "Epoch"};
  chart.lines = {{"Validation", "model", report.validation_loss},
                 {"Training", "baseline1", report.train_loss}};
  std::string text = "The error (loss) after each pass over the training data, or epoch.";
  if (any_finite(report.validation_loss)) {
    text += " Validation data is not learnt from, so its line shows whether the learning carries over.";
  }
  if (report.best_epoch > 0) {
    chart.mark = {fmt::format("Epoch {}, which was kept", report.best_epoch), report.best_epoch - size_t{1}};
  } else {
    text += " No epoch improved on the starting point, so that was kept.";
  }
  return introduced(text, draw(chart));
}

std::string coverage(const Report& report) {
  std::string bars;
  for (const Report::Coverage& range : report.coverage) {
    if (std::isfinite(range.level) && std::isfinite(range.measured)) bars += coverage_bar(range);
  }
  return introduced(
      "Each range promises to hold a share of the outcomes. The bar is the share that it held in the test "
      "period, and the upright line is the promise.",
      bars);
}

}  // namespace tidegate::page
