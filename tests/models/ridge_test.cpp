#include <tidegate/core/operation.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/tests/models/samples.hpp>

namespace {

using namespace tidegate;
using namespace tidegate::testing;

const Ridge& ridge_of(const Model& model) {
  const std::optional<Ridge>& ridge = model.ridge();
  if (!ridge) throw std::logic_error("the model has no ridge");
  return *ridge;
}

/// The largest slope of one target's penalised squared error, which is zero at the solution. It is taken by
/// the engine's backward pass through the model's own forecast, and so shares nothing with the solver.
double largest_slope(const Model& model, const Tables& tables, const std::vector<int32_t>& origins,
                     Index target, const std::vector<bool>& is_read) {
  Parameters copies(0);
  const Ridge& solved = ridge_of(model);
  Ridge ridge(copies, model.schema(), model.settings().lookback, model.settings().horizon);
  ridge.copy_solution(solved);
  const std::span<const float> values = solved.weight(target).values();
  const Tensor& weight = ridge.weight(target);
  weight.node().needs_gradient = true;

  const Batches batches(tables, model, std::ssize(origins), origins.size());
  const Window& window = batches.window();
  const Steps steps = model.steps_ahead();
  const Tensor targets = model.transform().apply(slice(window.history, 2, 0, model.schema().target_count()));
  const Tensor errors = ridge(targets, window.history, window.future_at(steps)) -
                        model.transform().apply(batches.labels(steps));
  const Tensor loss = sum(batches.weights(steps) * square(errors));
  Program program(place({weight}, kernels::cpu_backend("eigen-f64", 1)), {.seeds = {{loss, full({}, 0.5)}}});
  batches.start(program, origins);
  program.run();

  const std::vector<double> gradient = program.gradient(weight);
  const double penalty = solved.recipes()[target].penalty;
  double largest = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!is_read[i % is_read.size()]) {
      REQUIRE(values[i] == 0);
      continue;
    }
    const double slope = std::abs(gradient[i] / std::ssize(origins) + penalty * values[i]);
    REQUIRE(std::isfinite(slope));
    largest = std::max(largest, slope);
  }
  return largest;
}

}  // namespace

TEST_CASE("ridge reaches each target's least penalised error, whatever its recipe and its gaps") {
  const std::string words = GENERATE("lookback=30 horizon=9 gap=1 transform=root", "lookback=2 horizon=1");
  CAPTURE(words);
  const std::string text = hourly("a,b,c,x,sky,plan", 900, [random = Random(4)](int row) mutable {
    const auto value = [&] { return fmt::format("{:.3f}", 9 + std::sin(row * 0.2618) + random.normal()); };
    return fmt::format("{},{},{},{},{},{}", value(), value(), row % 100 / 12 == 3 ? "NA" : value(), value(),
                       std::array{"sun", "rain", "snow"}[wiggle(row) % 3], value());
  });
  const Settings settings = quick_settings("model=ridge target=a,b,c future=plan " + words);
  const Tables tables = prepare_tables(parse_table(text), settings);
  const Trained trained = fit_model(settings, tables);
  const Model& model = trained.model;
  const Ridge& ridge = ridge_of(model);
  const Ridge::Layout layout = ridge.layout();
  const Index shared = std::ssize(ridge.shared_places(0)), bumps = layout.calendar - layout.lags - 1;
  const auto [passed_over, end] = GENERATE_COPY(
      table<Index, Index>({{0, layout.all}, {shared - bumps, layout.calendar}, {shared + 1, layout.lags}}));
  ridge.recipes() = {{passed_over, layout.lags, 1e-3}, {passed_over, 1, 1}, {passed_over, layout.lags, 1e-3}};
  fit_ridge_again(model, model, tables, trained.windows, trained.windows.train, cpu_backend(settings));
  for (const Index target : {0, 1, 2}) {
    CAPTURE(passed_over, target);
    std::vector<bool> is_read(layout.all);
    std::fill(is_read.begin() + layout.lags - ridge.recipes()[target].lookback, is_read.begin() + end, true);
    // A window that lacks only some of its labels is dealt with by a few rounds, which stop short.
    const bool is_exact = target < 2 || settings.horizon == 1;
    CHECK(largest_slope(model, tables, trained.windows.train, target, is_read) < (is_exact ? 1e-5 : 1e-2));
  }
}

TEST_CASE("ridge follows an input to twice its largest training size, and no further") {
  // x tells the next y. It lies within 1 of zero, until it jumps in the last row.
  const auto [last, expected] = GENERATE(table<double, double>({{1.5, 1.5}, {1e4, 2}, {-100, -2}}));
  const auto draw = [](int row) { return 2 * Random(row).uniform() - 1; };
  const std::string text = hourly("y,x", 2000, [&](int row) {
    return fmt::format("{},{}", draw(row), row < 1999 ? draw(row + 1) : last);
  });
  const FitResult result = fit_text(text, "model=ridge horizon=1");
  CHECK(result.forecast.traces[0].forecast[0] == Approx(expected).margin(0.1));
}
