// Known-future columns, gaps before the horizon, and long tables, from the file to the forecast.

#include <tidegate/models/backtest.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

/// Sales that follow the same hour's price, which nothing earlier foretells. The last rows have no sales yet.
std::string priced_sales(int future_rows) {
  Random random(7);
  return hourly("y,price", 3000 + future_rows, [&](int row) {
    const double price = row < 3000 ? random.uniform(1, 3) : 1 + row % 2,
                 sales = 100 - 20 * price + 6 * random.normal();
    return fmt::format("{},{:.3f}", row < 3000 ? fmt::format("{:.2f}", sales) : "", price);
  });
}

struct Shop {
  std::string name;
  double size;
  int first_row = 0, end_row = 300;
};

/// One daily cycle at very different sizes. Rows from `changed_from` on are doubled.
std::string shops(const std::vector<Shop>& all, int changed_from = 1000) {
  std::string text = "time,shop,y\n";
  for (const auto& [name, size, first_row, end_row] : all) {
    for (int row = first_row; row < end_row; ++row) {
      const double y =
          size * (3 + std::sin(row * 0.2618) + 0.01 * wiggle(row)) * (row >= changed_from ? 2 : 1);
      text += fmt::format("{},{},{:.5g}\n", written(kMonday + row * kHour), name, y);
    }
  }
  return text;
}

}  // namespace

TEST_CASE("a known-future column lowers the error, and moves the forecast at its own time") {
  const int gap = GENERATE(0, 1);
  const std::string words = fmt::format("gap={} ", gap);
  const FitResult known = fit_text(priced_sales(4 + gap), words + "future=price");
  CHECK(known.test.model.scores.mae < 0.65 * fit_text(priced_sales(0), words).test.model.scores.mae);
  for (int step = 0; step < 4; ++step) {
    CHECK(known.forecast.traces[0].times[step] == written(kMonday + (3000 + gap + step) * kHour));
    CHECK(known.forecast.traces[0].forecast[step] == Approx((gap + step) % 2 == 0 ? 80 : 60).margin(6));
  }
  CHECK_THAT(joined(known.report.caveats), mentions("known perfectly"));
}

TEST_CASE("without future rows a fit still scores, and says what predict needs") {
  const FitResult result = fit_text(priced_sales(2), "future=price");
  CHECK(result.test.model.scores.labels > 0);
  CHECK(result.forecast.to_csv() == "time,target,forecast,lo80,hi80,lo95,hi95\n");
  CHECK_THAT(joined(result.notes), mentions("no forecast yet"));
  CHECK_THAT(refusal([&] { predict(result.model, parse_table(priced_sales(2))); }), mentions("price"));
}

TEST_CASE("after a gap, baselines forecast and are scored on the later steps") {
  const std::string ramp = hourly("y", 400, [](int row) { return std::to_string(row % 24); });
  const FitResult seasonal = fit_text(ramp, "model=seasonal_naive lookback=24 gap=22");
  CHECK(seasonal.forecast.traces[0].forecast == std::vector<double>{14, 15, 16, 17});
  CHECK(seasonal.test.model.scores.mae < 1e-5);
  const FitResult naive =
      fit_text(hourly("y", 400, [](int row) { return std::to_string(row); }), "model=naive gap=10");
  CHECK(naive.test.model.scores.per_step[0].mae == Approx(11).epsilon(1e-4));
}

TEST_CASE("one model forecasts many series, each on its own scale, short and unseen ones included") {
  const ScratchFolder folder;
  const std::vector<Shop> known{{"big", 1000}, {"late", 30, 270}, {"small", 0.1}};
  const FitResult result = fit_text(shops(known), "series=shop lookback=48");
  CHECK(result.forecast.to_csv().starts_with("series,time,target,forecast,lo80,hi80,lo95,hi95\nbig,"));
  const auto& per_series = result.test.model.scores.per_series;
  CHECK(per_series.at("big").mae == Approx(1e4 * per_series.at("small").mae).epsilon(0.02));
  CHECK(result.test.model.scores.scaled_mae < 0.6 * result.test.baselines[0].scores.scaled_mae);

  result.model.save(folder / "model");
  const Forecast forecast =
      predict(Model::load(folder / "model"), parse_table(shops({{"big", 1000}, {"new", 7, 200}})));
  CHECK(forecast.traces[0].forecast[0] == Approx(result.forecast.traces[0].forecast[0]).epsilon(1e-5));
  CHECK(forecast.traces[1].series == "new");
  CHECK(forecast.traces[1].forecast[3] == Approx(7 * (3.1 + std::sin(303 * 0.2618))).epsilon(0.1));

  CHECK(fit_text(shops(known, 255), "series=shop lookback=48").model.serialize() == result.model.serialize());
  const Backtest tested = backtest(result.model, parse_table(shops(known)));
  CHECK(tested.scores.model.scores.mae == Approx(result.test.model.scores.mae));
}

TEST_CASE("a baseline of a long table reloads, though it reads fewer columns") {
  const ScratchFolder folder;
  std::string text = "time,shop,y,x\n";
  for (int row = 0; row < 400; ++row)
    text += fmt::format("{},{},{},{}\n", written(kMonday + row / 2 * kHour), row % 2 ? "a" : "b", wiggle(row),
                        wiggle(row + 3));
  const FitResult result = fit_text(text, "series=shop model=naive");
  result.model.save(folder / "model");
  CHECK(predict(Model::load(folder / "model"), parse_table(text)).to_csv() == result.forecast.to_csv());
}
