#include <map>

#include <tidegate/models/backtest.hpp>
#include <tidegate/tests/models/samples.hpp>

namespace {

using Row = std::vector<std::string>;

/// Without the header.
std::vector<Row> rows_of(const std::string& text) {
  std::vector<Row> rows;
  std::istringstream lines(text.substr(text.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

std::string time_of_row(int row) { return written(kMonday + row * kHour); }

}  // namespace

TEST_CASE("a backtest's forecast at each origin is predict's on the file cut there, gaps included") {
  const std::string words = GENERATE("learning_rate=0.01", "ridge=false gap=2 loss=quantile");
  const Model model = fit_text(load_file(), words).model;
  const std::vector<Row> rows =
      rows_of(backtest(model, parse_table(load_file()), {.keep_forecasts = true}).csv);
  // The target has gaps that end just before 341 and 378, and the feature's are open at 351 and 380.
  for (const int origin : {341, 342, 351, 352, 378, 380}) {
    CAPTURE(words, origin);
    const Trace cut = predict(model, parse_table(load_file(origin + 1))).traces[0];
    size_t step = 0;
    for (const Row& row : rows) {
      if (row[0] != time_of_row(origin)) continue;
      CHECK(row[1] == cut.times.at(step));
      CHECK(std::stod(row[5]) == Approx(cut.forecast[step]).margin(1e-3));
      CHECK(std::stod(row[9]) == Approx(cut.bands[1].high[step]).margin(1e-3));
      ++step;
    }
    CHECK(step == 4);
  }
}

TEST_CASE("a backtest scores what was observed, and no filled value") {
  const Model model = fit_text(load_file()).model;
  const Backtest result = backtest(model, parse_table(load_file()), {.keep_forecasts = true});
  CHECK(result.csv.starts_with("origin,time,step,target,actual,forecast,lo80,hi80,lo95,hi95\n"));
  double total = 0, observed = 0, empty = 0;
  for (const Row& row : rows_of(result.csv)) {
    const bool missing = row[1] == time_of_row(376) || row[1] == time_of_row(377);
    CHECK(row[4].empty() == missing);
    missing ? ++empty : ++observed;
    if (!missing) total += std::abs(std::stod(row[4]) - std::stod(row[5]));
  }
  CHECK(empty > 0);
  CHECK(result.scores.model.scores.mae == Approx(total / observed).epsilon(1e-4));
  REQUIRE(result.scores.baselines.size() == 3);
  for (const auto& baseline : result.scores.baselines) CHECK(baseline.scores.labels == observed);
}

TEST_CASE("by default a backtest is the model's test part") {
  const std::string text = hourly("y", 300, wiggle_text);
  const FitResult fitted = fit_text(text);
  const Backtest result = backtest(fitted.model, parse_table(text));
  CHECK(result.span.start == fitted.parts[2].start);
  CHECK(result.span.windows == fitted.parts[2].windows);
  CHECK(result.scores.model.scores.mae == fitted.test.model.scores.mae);
  CHECK(backtest(fitted.model, parse_table(text), {.stride = 4}).span.windows == 11);
}

TEST_CASE("a backtest's ridge baseline learns from as many rows as the model has") {
  const std::string words = GENERATE("model=auto candidates=ridge", "model=ridge lookback=auto");
  const std::string text = hourly("y", 400, wiggle_text);
  const Scoreboard board = backtest(fit_text(text, words).model, parse_table(text)).scores;
  CHECK(board.baselines.at(2).scores.mae == Approx(board.model.scores.mae));
}

TEST_CASE("an earlier start needs refitting, and refits see nothing ahead") {
  const Model model = fit_text(load_file(), "ridge=false learning_rate=0.01").model;
  BacktestOptions options{.from = time_of_row(200), .stride = 10, .keep_forecasts = true};
  CHECK_THAT(refusal([&] { backtest(model, parse_table(load_file()), options); }), mentions("--refit-every"));
  options.refit_every = 80;
  const auto forecasts = [&](const std::string& text) {
    std::map<std::string, std::string> by_origin;
    for (const Row& row : rows_of(backtest(model, parse_table(text), options, quick_settings()).csv))
      by_origin[row[0]] += row[5] + row[6];
    return by_origin;
  };
  const auto original = forecasts(load_file()), changed = forecasts(load_file(400, 280));
  for (const int origin : {199, 269, 279})
    CHECK(original.at(time_of_row(origin)) == changed.at(time_of_row(origin)));
  CHECK(original.at(time_of_row(289)) != changed.at(time_of_row(289)));
}

TEST_CASE("a backtest on new data alone has naive beside it, and says why") {
  const Model model = fit_text(hourly("y", 300, wiggle_text), "lookback=3").model;
  const auto later =
      csv("time,y", 30, [](int row) { return time_of_row(1000 + row) + "," + wiggle_text(row); });
  const Backtest result = backtest(model, parse_table(later));
  CHECK(result.span.windows == 24);
  CHECK(result.scores.baselines.size() == 1);
  CHECK_THAT(joined(result.notes), mentions("Only naive"));
}
