#include <tidegate/tests/models/samples.hpp>

namespace {

using Values = std::function<double(int row)>;

/// A daily wave in `x`, which is ahead of the one in `y`.
double wave(int row) { return 50 + 20 * std::sin(row * 0.2618) + wiggle(row); }
double lead(int row) { return wave(row + 2); }

Values stretched(const Values& values, double factor, double level = 0) {
  return [=](int row) { return level + factor * values(row); };
}

Values with(const Values& values, int at, double value) {
  return [=](int row) { return row == at ? value : values(row); };
}

std::string file_of(const Values& y, const Values& x = lead) {
  return hourly("y,x", 200, [&](int row) { return fmt::format("{},{}", y(row), x(row)); });
}

FitResult fit_to(const std::string& text, const std::string& words = "model=ridge") {
  return fit_text(text, "features=x epochs=1 threads=1 " + words);
}

/// The numbers as forecast.csv prints them: the forecast and four bounds for each step.
std::vector<double> printed(const Forecast& forecast) {
  std::vector<double> numbers;
  std::istringstream lines(forecast.to_csv());
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("time")) continue;
    std::istringstream cells(line.substr(line.find(",y,") + 3));
    for (std::string cell; std::getline(cells, cell, ',');) numbers.push_back(std::stod(cell));
  }
  REQUIRE(numbers.size() == 20);
  return numbers;
}

}  // namespace

TEST_CASE("the unit and the level of a column change neither forecasts, bands nor scores") {
  const std::string words = GENERATE("model=ridge", "model=gru loss=mse ridge=false floor_at_zero=false");
  const FitResult plain = fit_to(file_of(wave), words);
  const std::vector<double> expected = printed(plain.forecast);
  const Scores& usual = plain.test.model.scores;
  const auto check = [&](const std::string& text, double factor, double level) {
    const FitResult result = fit_to(text, words);
    const std::vector<double> numbers = printed(result.forecast);
    for (size_t i = 0; i < numbers.size(); ++i)
      CHECK(std::abs((numbers[i] - level) / factor - expected[i]) < 0.01);
    const Scores& scores = result.test.model.scores;
    CHECK(std::abs(scores.mae / factor - usual.mae) < 0.01);
    CHECK(std::abs(scores.rmse / factor - usual.rmse) < 0.01);
    CHECK(std::abs(scores.r2 - usual.r2) < 1e-3);
    CHECK(scores.coverage == usual.coverage);
    CHECK(predict(result.model, parse_table(text)).to_csv() == result.forecast.to_csv());
  };
  for (const auto& [factor, level] : {std::pair(1.0, 1e12), {1e12, 0}, {1e100, 0}, {1e-12, 0}, {1e-100, 0}}) {
    INFO(words << ", times " << factor << " plus " << level);
    check(file_of(stretched(wave, factor, level), stretched(lead, factor, level)), factor, level);
  }
  check(file_of(wave, stretched(lead, 1e-300)), 1, 0);
}

TEST_CASE("a constant target is forecast as it is, and a constant input does no harm") {
  const double value = GENERATE(0.0, 5.0, -7.1234567, 0.000123456789, 1e12 + 0.1, 1e300, 1e-12, 1e-300);
  CAPTURE(value);
  const Values constant = [=](int) { return value; };
  const FitResult result = fit_to(file_of(constant), "model=auto");
  CHECK(printed(result.forecast) == std::vector(20, value));
  CHECK(result.test.model.scores.mae == 0);
  CHECK(printed(fit_to(file_of(wave, constant)).forecast) ==
        printed(fit_to(file_of(wave, stretched(lead, 0))).forecast));
}

TEST_CASE("an infinite value is a missing one") {
  const double infinite = GENERATE(INFINITY, -INFINITY);
  const auto with_holes = [](double hole) {
    return file_of(with(with(wave, 50, hole), 198, hole), with(with(lead, 60, hole), 199, hole));
  };
  const FitResult result = fit_to(with_holes(infinite));
  CHECK(printed(result.forecast) == printed(fit_to(with_holes(NAN)).forecast));
  CHECK(printed(predict(result.model, parse_table(with_holes(infinite)))) == printed(result.forecast));
  CHECK(std::isfinite(result.test.model.scores.rmse));
}

TEST_CASE("values that would make a forecast noise are refused") {
  const auto refused = [](const std::string& text) { return refusal([&] { fit_to(text); }); };
  CHECK_THAT(refused(file_of(stretched(wave, 1e300))), mentions("'y' holds numbers too large"));
  CHECK_THAT(refused(file_of(wave, stretched(lead, 1e300))), mentions("'x' holds numbers too large"));
  CHECK_THAT(refused(file_of(stretched(wave, 1e-300))), mentions("'y' varies by only"));
  CHECK_THAT(refused(file_of(with(wave, 50, 1e12))), mentions("--missing 1000000000000"));
  CHECK_THAT(refused(file_of(with(stretched(wave, 1, 1e12), 50, 0))), mentions("--missing 0"));
  CHECK_THAT(refused(file_of([](int row) { return row % 9 == 0 ? 9.97e36 : wave(row); })),
             mentions("--missing 9.97e+36"));
  // Real peaks are no slips.
  CHECK(refused(file_of(with(wave, 50, 1e6))) == "nothing was refused");
  CHECK(refused(file_of(with(with(stretched(wave, 0), 50, 1e12), 70, 5))) == "nothing was refused");

  const Model model = fit_to(file_of(wave)).model;
  for (const double huge : {1e12, -1e300}) {
    for (const std::string& text : {file_of(with(wave, 199, huge)), file_of(wave, with(lead, 199, huge))}) {
      CHECK_THAT(refused(text), mentions("too large to scale"));
      CHECK_THAT(refusal([&] { predict(model, parse_table(text)); }), mentions("too large to scale"));
    }
  }
}
