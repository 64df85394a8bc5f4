#include <tidegate/models/stream.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/optim/allocation_count.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

using Texts = std::vector<std::string>;

constexpr const char* kBeyondLimits = "900";

Texts split(const std::string& text, char separator) {
  Texts parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// A CSV text with the time first and the target `y` second, for a stream and for `predict`.
class Rows {
 public:
  explicit Rows(const std::string& text) {
    for (const std::string& line : split(text, '\n')) {
      if (!line.empty()) lines_.push_back(split(line, ','));
    }
    header_ = lines_[0];
    lines_.erase(lines_.begin());
  }

  int size() const { return static_cast<int>(lines_.size()); }
  RowTime time(int row) const { return RowTime::parse(lines_[row][0]); }
  bool has_target(int row) const {
    const std::string& cell = lines_[row][1];
    return !cell.empty() && cell != "NA" && cell != kBeyondLimits;
  }

  std::vector<Cell> cells(int first, int count, const Texts& columns) const {
    std::vector<Cell> cells;
    for (int row = first; row < first + count; ++row) {
      for (const std::string& name : columns)
        cells.emplace_back(lines_.at(row).at(std::ranges::find(header_, name) - header_.begin()));
    }
    return cells;
  }

  /// The rows up to `last`, and some more without their target.
  Table up_to(int last, int future, const Model& model) const {
    const std::string text = csv(fmt::to_string(fmt::join(header_, ",")), last + 1 + future, [&](int row) {
      Texts line = lines_[row];
      if (row > last) line[1].clear();
      return fmt::to_string(fmt::join(line, ","));
    });
    return parse_table(text, model.schema().read_options);
  }

 private:
  Texts header_;
  std::vector<Texts> lines_;
};

void check_same(const StreamForecast& streamed, const Forecast& predicted) {
  const size_t targets = predicted.traces.size();
  for (size_t target = 0; target < targets; ++target) {
    const Trace& trace = predicted.traces[target];
    const auto of_target = [&](const std::vector<double>& all) {
      std::vector<double> values;
      for (size_t cell = target; cell < all.size(); cell += targets) values.push_back(all[cell]);
      return values;
    };
    REQUIRE(of_target(streamed.values) == trace.forecast);
    REQUIRE(streamed.bands.size() == 2);
    for (size_t i = 0; i < 2; ++i) {
      const Band& band = streamed.bands[i];
      REQUIRE(Band{band.level, of_target(band.low), of_target(band.high)} == trace.bands[i]);
    }
    for (size_t step = 0; step < trace.times.size(); ++step)
      REQUIRE(streamed.times[step] == RowTime::parse(trace.times[step]).time);
  }
}

/// Compares a stream with `predict` after every `stride`-th row that could end a file, and counts
/// allocations.
void check_against_predict(const Model& model, const std::string& text, int stride,
                           const std::string& series = "") {
  const Rows rows(text);
  Stream stream(model, series);
  const int future = stream.future_columns().empty() ? 0 : model.settings().gap + model.settings().horizon;
  size_t allocations = 0;
  int compared = 0;
  for (int row = 0; row + future < rows.size(); ++row) {
    const RowTime time = rows.time(row);
    const std::vector<Cell> cells = rows.cells(row, 1, stream.columns());
    allocations += count_allocations([&] { stream.push(time, cells); });
    // Fewer rows cannot show their step.
    if (!stream.ready() || !rows.has_target(row) || row % stride != 0 || row < 5) continue;
    const std::vector<Cell> ahead = rows.cells(row + 1, future, stream.future_columns());
    const auto is_unknown = [](Cell cell) { return cell.text == "NA"; };
    if (std::ranges::any_of(ahead, is_unknown)) continue;
    const StreamForecast* forecast = nullptr;
    allocations += count_allocations([&] { forecast = &stream.forecast(ahead); });
    INFO("row " << row);
    check_same(*forecast, predict(model, rows.up_to(row, future, model), kernels::cpu_backend({}, 1)));
    ++compared;
  }
  CHECK(compared >= 3);
  if (kernels::cpu_backend()->name().starts_with("simd")) CHECK(allocations == 0);
}

Model fitted(const std::string& text, const std::string& words) {
  const Settings settings = quick_settings("model=gru threads=1 epochs=1 ridge=false " + words);
  return fit_model(settings, prepare_tables(parse_table(text, settings.read), settings)).model;
}

void check_fitted(const std::string& text, const std::string& words, int stride = 1) {
  INFO(words);
  check_against_predict(fitted(text, words), text, stride);
}

std::string wave(int row) { return fmt::format("{:.2f}", 30 + 20 * std::sin(row * 0.2618) + wiggle(row)); }

}  // namespace

TEST_CASE("a stream of any model forecasts as predict does, without allocating") {
  for (const std::string& variant : zoo_variants()) check_fitted(load_file(200), "ridge=true " + variant, 41);
}

TEST_CASE("a stream fills, merges and limits as predict does") {
  const Texts skies{"Sun", "rain.", "a sky with a very long name", "", "7.0"},
      winds{"N", "350", "sse", "", "90"};
  const std::string text = csv("time,y,x,sky,wind", 260, [&](int line) {
    // Some hours come twice and some never, and the clock runs late now and then.
    const int hour = line - line / 31 + line / 43 * 2 + (line > 150 ? 60 : 0);
    const std::string y = line % 19 < line / 40 ? "NA"
                          : line % 53 == 9      ? kBeyondLimits
                          : line == 230         ? "-4"
                                                : wave(hour);
    const std::string x = line % 23 < line / 30 ? "" : line % 17 == 5 ? "-999" : wiggle_text(line);
    return fmt::format("{},{},{},{},{}", written(kMonday + hour * kHour + (line % 13 == 7 ? 100 : 0)), y, x,
                       line == 240 ? "hail" : skies[wiggle(line) % 5], winds[line % 5]);
  });
  check_fitted(text, "features=x categorical=sky angles=wind missing=-999 limits=y=:100");
  check_fitted(text, "features=x missing=-999 spikes=true lookback=5");
  check_fitted(text, "model=naive missing=-999 limits=y=:100", 3);
}

TEST_CASE("a stream takes known-future columns and holidays as predict does") {
  const ScratchFolder folder;
  const std::string holidays = folder.write("holidays.txt", "2024-01-03\n2024-01-08\n");
  const std::string text = hourly("y,price,event,shift", 200, [](int row) {
    return fmt::format("{},{},{},{}", wave(row), row % 40 < row / 30 ? "NA" : wiggle_text(row + 3),
                       row % 9 == 2 ? "fair" : "", row % 3 == 0 ? "early" : "late");
  });
  check_fitted(text, "future=price,event,shift gap=2 model=seq2seq holidays=" + holidays);
}

TEST_CASE("a stream follows months, business days and changes of the clock") {
  check_fitted(
      csv("time,y", 90,
          [](int row) { return fmt::format("{}-{:02}-15,{}", 2000 + row / 12, row % 12 + 1, wave(row)); }),
      "", 5);
  check_fitted(csv("time,y", 90,
                   [](int row) { return written(kMonday + (row + row / 5 * 2) * kDay) + ',' + wave(row); }),
               "", 3);

  // Berlin's clock goes back at 01:00 UTC on 27 October 2024.
  const std::time_t change = kMonday + 300 * kDay + kHour;
  const auto berlin = [&](bool with_offsets) {
    return csv("time,y", 120, [&](int row) {
      const std::time_t utc = change + (row - 100) * kHour;
      const int ahead = utc < change ? 2 : 1;
      return fmt::format("{}{},{}", written(utc + ahead * kHour),
                         with_offsets ? fmt::format("+0{}:00", ahead) : "", wave(row));
    });
  };
  check_fitted(berlin(true), "");
  check_fitted(berlin(true), "timezone=Asia/Kolkata", 7);
  check_fitted(berlin(true), "timezone=Europe/Berlin");
  check_fitted(berlin(false), "timezone=Europe/Berlin");
}

TEST_CASE("a stream of a long table has its series' scale, and is padded") {
  const auto shop = [](const char* name, int size) {
    return hourly("y,shop", 100, [=](int row) {
      return fmt::format("{},{}", row % 11 == 4 ? NAN : size * (5.0 + wiggle(row)), name);
    });
  };
  std::string small = shop("small", 1), large = shop("large", 100);
  for (size_t at = 0; (at = large.find("nan", at)) != std::string::npos;) large.erase(at, 3);
  const Model model = fitted(small + large.substr(large.find('\n') + 1), "series=shop");
  check_against_predict(model, large, 3, "large");
  CHECK_THROWS_WITH(Stream(model, "larg"), mentions("Did you mean 'large'?"));
  CHECK_THROWS_AS(Stream(model), InputError);
}

TEST_CASE("in an outage a stream forecasts from its newest row, as a scored window does") {
  const std::string text = load_file(200);
  const Model model = fitted(text, "");
  const Rows rows(text);
  const Tables tables = prepare_for(model, parse_table(text));
  Stream stream(model);
  for (int32_t row = 0; row < 110; ++row) {
    stream.push(rows.time(row), rows.cells(row, 1, stream.columns()));
    if (row < 100) continue;
    Forecast expected;
    forecast_windows(model, tables, {&row, 1}, kernels::cpu_backend(), [&](const WindowForecast& window) {
      append(expected.traces.emplace_back(), window, *tables.data, 0);
    });
    check_same(stream.forecast(), expected);
  }
}

TEST_CASE("a stream refuses a bad row and goes on as before") {
  const Model model = fitted(load_file(200), "features=x future=open lookback=3");
  Stream stream(model);
  const std::vector<Cell> ahead{1, 0, "yes", "false"};
  REQUIRE(stream.columns() == Texts{"y", "x", "open"});
  CHECK_THROWS_WITH(stream.push({1, 2, 0}), mentions("the first row needs its time"));
  const auto push_three = [&] {
    stream.push(kMonday * 1000, {50, 3, 1});
    stream.push({NAN, 4, 1});
    CHECK_THROWS_WITH(stream.forecast(ahead), mentions("needs 1 more"));
    stream.push({"61.5", {}, "no"});
  };
  push_three();
  const StreamForecast expected = stream.forecast(ahead);
  CHECK(iso_time(expected.times[0]) == "2024-01-01T03:00:00");

  CHECK_THROWS_WITH(stream.push({1, 2}), mentions("'y', 'x', 'open'"));
  CHECK_THROWS_WITH(stream.push({1, "many", 0}), mentions("'many' is not a number"));
  CHECK_THROWS_WITH(stream.push({1, 1e300, 0}), mentions("too large"));
  CHECK_THROWS_WITH(stream.push(kMonday * 1000, {1, 2, 0}), mentions("cannot follow"));
  CHECK_THROWS_WITH(stream.push(kMonday * 1'000'000, {1, 2, 0}), mentions("milliseconds"));
  CHECK_THROWS_WITH(stream.push(RowTime::parse("2024-01-02T00:00Z"), {1, 2, 0}), mentions("UTC offset"));
  CHECK_THROWS_WITH(stream.forecast(), mentions("4 cells, not 0"));
  CHECK_THROWS_WITH(stream.forecast(std::vector<Cell>{1, NAN, 1, 1}),
                    mentions("'open' at 2024-01-01T04:00:00"));
  CHECK(stream.forecast(ahead).bands == expected.bands);

  stream.reset();
  push_three();
  CHECK(stream.forecast(ahead).bands == expected.bands);
}
