#include <tidegate/tests/models/samples.hpp>

namespace {

Schema positive_schema() {
  return {
      .columns = {{.kind = InputColumn::Kind::target, .offset = 30, .scale = 10, .never_negative = true}}};
}

/// Twelve years of months that grow by 1% each, with a season in proportion.
double growing(int month) {
  return 100 * std::pow(1.01, month) * (1 + 0.3 * std::sin(month * std::numbers::pi / 6));
}

}  // namespace

TEST_CASE("a transform follows its formula, and is undone on both sides of zero") {
  const std::vector<float> scaled{-9, -3.2, -3, -2.9, -1, 0, 0.5, 40};
  for (const std::string kind : {"root", "log"}) {
    const auto curve = [&](double x) {
      const double size = std::abs(x) + 0.1;
      return std::copysign(kind == "log" ? 3.1 * std::log(size / 0.1)
                                         : 2 * std::sqrt(3.1) * (std::sqrt(size) - std::sqrt(0.1)),
                           x);
    };
    const Transform transform(kind, positive_schema());
    const Tensor there = transform.apply(constant({std::ssize(scaled), 1}, scaled)),
                 back = transform.invert(there);
    for (size_t i = 0; i < scaled.size(); ++i) {
      CAPTURE(kind, scaled[i]);
      CHECK(there.values()[i] == Approx(curve(scaled[i] + 3) - curve(3)).margin(1e-4));
      CHECK(back.values()[i] == Approx(scaled[i]).margin(1e-4));
    }
  }
}

TEST_CASE("a transform leaves alone what has been negative or lies far from zero") {
  Schema schema = positive_schema();
  CHECK(Transform::suits(schema));
  schema.columns[0].offset = 1e9;
  CHECK(Transform("log", schema).apply(constant({1}, {2})).values()[0] == 2);
  schema = positive_schema();
  schema.columns[0].never_negative = false;
  CHECK_FALSE(Transform::suits(schema));
}

TEST_CASE("auto carries growth and a growing season far past the training part") {
  const std::string text = csv("month,y", 144, [](int month) {
    return fmt::format("{}-{:02},{}", 2000 + month / 12, month % 12 + 1,
                       growing(month) * (0.99 + wiggle(month) / 1100.0));
  });
  const FitResult result = fit_text(text, "model=auto horizon=12 lookback=auto");
  for (int step = 0; step < 12; ++step)
    CHECK(result.forecast.traces[0].forecast[step] == Approx(growing(144 + step)).epsilon(0.04));
}
