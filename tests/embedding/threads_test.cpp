// `./run package` runs this under ThreadSanitizer.

#include <future>
#include <latch>

#include <tidegate/models/stream.hpp>
#include <tidegate/tests/models/samples.hpp>

namespace {

/// Every forecast's upper band, for rows that differ from one feed to the next.
std::vector<double> follow(const Model& model, int feed) {
  Stream stream(model);
  std::vector<double> highs;
  for (int row = 0; row < 40; ++row) {
    const double y = row % 9 == feed ? NAN : 40.0 + wiggle(row + feed);
    const std::vector<Cell> cells{y, row % 3 == 0 ? "rain" : "sun"};
    stream.push(1000 * (kMonday + row * kHour), std::span(cells).first(stream.columns().size()));
    if (stream.ready()) std::ranges::copy(stream.forecast().bands[0].high, std::back_inserter(highs));
  }
  return highs;
}

}  // namespace

TEST_CASE("streams on many threads share one model") {
  constexpr int kThreads = 4;
  for (const std::string& name : model_names()) {
    INFO(name);
    const Settings settings = quick_settings(
        "threads=1 epochs=1 features=none categorical=sky timezone=Europe/Berlin model=" + name);
    const Model model = fit_model(settings, prepare_tables(parse_table(load_file(150)), settings)).model;
    std::latch start(kThreads);
    std::future<std::vector<double>> results[kThreads];
    for (int feed = 0; feed < kThreads; ++feed) {
      results[feed] = std::async(std::launch::async, [&, feed] {
        start.arrive_and_wait();
        return follow(model, feed);
      });
    }
    for (int feed = 0; feed < kThreads; ++feed) {
      const std::vector<double> alone = follow(model, feed);
      CHECK(!alone.empty());
      CHECK(results[feed].get() == alone);
    }
  }
}
