// Prints a file's target as tidegate prepares it, so that other libraries are scored on the same windows.
// Usage: series_for_peers FILE KEY=VALUE...

#include <fmt/format.h>

#include <tidegate/models/fit.hpp>

namespace tidegate {
namespace {

/// All in training deviations. `filled` is what an origin in that very row sees, so it holds nothing later.
void print_series(const Dataset& data) {
  fmt::print("series,part,filled,actual,floor,deviation\n");
  for (const Series& series : data.series) {
    const Scale& scale = series.targets[0];
    const double floor = scale.never_negative ? -scale.offset / scale.scale : -INFINITY;
    for (const Part part : {Part::train, Part::validation, Part::test}) {
      for (int row = series.part(part).begin; row < series.part(part).end; ++row) {
        const size_t own_row = data.tail_row(row) + kTailSteps - 1;
        fmt::print("{},{},{},{},{},{}\n", &series - data.series.data(), static_cast<int>(part),
                   data.inputs[own_row * data.width()], (data.observed[row] - scale.offset) / scale.scale,
                   floor, scale.deviation);
      }
    }
  }
}

}  // namespace
}  // namespace tidegate

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: series_for_peers FILE KEY=VALUE...");
  std::vector<tidegate::Assignment> assignments;
  for (int i = 2; i < count; ++i) assignments.push_back(tidegate::parse_assignment(arguments[i]));
  const tidegate::Settings settings = tidegate::make_settings(assignments);
  const auto tables = tidegate::prepare_tables(tidegate::read_table(arguments[1], settings.read), settings);
  if (tables.data->schema.target_count() > 1) throw std::invalid_argument("give one target");
  tidegate::print_series(*tables.data);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
