#include <tidegate/tidegate.h>

#include <sys/resource.h>

#include <csignal>

#include <tidegate/core/support/files.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/optim/allocation_count.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace {

constexpr size_t kRows = 200, kHorizon = 2;

/// Hourly sales with a price that is known ahead, for the horizon too.
struct Sales {
  Sales() {
    for (size_t row = 0; row < kRows + kHorizon; ++row) {
      times.push_back(1000 * (kMonday + row * kHour));
      y.push_back(row % 31 == 5 || row >= kRows ? NAN : 50.0 + wiggle(row));
      price.push_back(wiggle(3 * row + 1));
      sky.push_back(row % 13 == 2 ? nullptr : wiggle(row) > 9 ? "rain" : "sun");
    }
    columns = {{.name = "time", .times = times.data()},
               {.name = "y", .numbers = y.data()},
               {.name = "sky", .texts = sky.data()},
               {.name = "price", .numbers = price.data()}};
    data = {.columns = columns.data(), .column_count = columns.size(), .rows = times.size()};
    const char* settings[] = {"target=y", "horizon=2", "future=price", "model=gru", "lookback=8",
                              "hidden=4", "epochs=1",  "threads=1",    nullptr};
    REQUIRE(tidegate_fit(&data, settings, &model) == TIDEGATE_OK);
  }
  ~Sales() { tidegate_free_model(model); }

  std::string text() const {
    return hourly("y,sky,price", times.size(), [&](int row) {
      return fmt::format("{},{},{}", y[row], sky[row] != nullptr ? sky[row] : "", price[row]);
    });
  }

  std::vector<int64_t> times;
  std::vector<double> y, price;
  std::vector<const char*> sky;
  std::vector<tidegate_column> columns;
  tidegate_data data{};
  tidegate_model* model = nullptr;
};

std::vector<double> steps_of(const double* values) { return {values, values + kHorizon}; }

void check_refused(tidegate_status status, const std::string& words) {
  CHECK(status == TIDEGATE_BAD_INPUT);
  CHECK_THAT(tidegate_last_error(), mentions(words));
}

}  // namespace

TEST_CASE_METHOD(Sales, "C forecasts from arrays and from a stream as C++ does from a file") {
  const ScratchFolder folder;
  REQUIRE(tidegate_save(model, (folder / "model").c_str()) == TIDEGATE_OK);
  const Trace expected = predict(Model::load(folder / "model"), parse_table(text())).traces[0];

  const tidegate_forecast* forecast = nullptr;
  REQUIRE(tidegate_predict(model, &data, nullptr, &forecast) == TIDEGATE_OK);
  REQUIRE((forecast->steps == kHorizon && forecast->trace_count == 1 && forecast->band_count == 2));
  CHECK(steps_of(forecast->traces[0].values) == expected.forecast);
  CHECK(steps_of(forecast->traces[0].bands[1].low) == expected.bands[1].low);
  CHECK(forecast->traces[0].times[1] == expected.times[1]);
  CHECK_THAT(forecast->notes[forecast->note_count - 1], mentions("missing values of 'y'"));
  tidegate_free_forecast(forecast);

  tidegate_stream* stream = nullptr;
  REQUIRE(tidegate_open_stream(model, nullptr, &stream) == TIDEGATE_OK);
  tidegate_free_model(std::exchange(model, nullptr));
  const tidegate_stream_layout& layout = *tidegate_layout(stream);
  REQUIRE((layout.column_count == 3 && layout.future_column_count == 1 && layout.future_rows == kHorizon));
  CHECK(std::string(layout.columns[1]) == "sky");
  const tidegate_cell future[] = {{price[kRows]}, {price[kRows + 1]}};
  const tidegate_stream_result* result = nullptr;
  int failures = 0, waits = 0;
  const size_t allocations = count_allocations([&] {
    for (size_t row = 0; row < kRows; ++row) {
      const tidegate_cell cells[] = {{y[row]}, {NAN, sky[row]}, {price[row]}};
      failures += tidegate_push(stream, times[row], TIDEGATE_NO_OFFSET, cells, 3) != TIDEGATE_OK;
      waits += tidegate_stream_forecast(stream, future, 2, &result) == TIDEGATE_NOT_READY;
    }
  });
  REQUIRE((failures == 0 && waits == 7 && result != nullptr));
  if (kernels::cpu_backend()->name().starts_with("simd")) CHECK(allocations == 0);
  CHECK(steps_of(result->values) == expected.forecast);
  CHECK(steps_of(result->bands[0].high) == expected.bands[0].high);
  CHECK(result->times[1] == times.back());

  check_refused(tidegate_push(stream, times[kRows], TIDEGATE_NO_OFFSET, future, 2), "the model reads 3");
  check_refused(tidegate_stream_forecast(stream, nullptr, 2, &result), "NULL");
  tidegate_reset_stream(stream);
  CHECK(tidegate_stream_forecast(stream, future, 2, &result) == TIDEGATE_NOT_READY);
  tidegate_free_stream(stream);
}

TEST_CASE_METHOD(Sales, "C gets a code and a message for every fault") {
  tidegate_model* other = model;
  check_refused(tidegate_load("/no/such/model", &other), "/no/such/model");
  CHECK(other == nullptr);
  check_refused(tidegate_load(nullptr, &other), "The path is NULL");
  check_refused(tidegate_load("run", nullptr), "NULL");
  const char* misspelt[] = {"horizn=3", nullptr};
  check_refused(tidegate_fit(&data, misspelt, &other), "Did you mean 'horizon'?");
  CHECK(tidegate_save(model, "/no/such/folder/model") == TIDEGATE_FAILED);

  const tidegate_forecast* forecast = nullptr;
  const char* fixed[] = {"horizon=3", nullptr};
  check_refused(tidegate_predict(model, &data, fixed, &forecast), "fixed when a model is fitted");
  check_refused(tidegate_predict(nullptr, &data, nullptr, &forecast), "The model is NULL");
  data.rows = kRows;
  check_refused(tidegate_predict(model, &data, nullptr, &forecast), "A forecast needs 'price'");
  columns[1].times = times.data();
  check_refused(tidegate_predict(model, &data, nullptr, &forecast), "exactly one of");
  data.path = "sales.csv";
  check_refused(tidegate_predict(model, &data, nullptr, &forecast), "either a path or columns");
  CHECK(forecast == nullptr);
}

TEST_CASE_METHOD(Sales, "a save from C harms no earlier file") {
  const ScratchFolder folder;
  const auto file = folder.write("model.safetensors", "earlier");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const tidegate_status status = tidegate_save(model, file.c_str());
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(status == TIDEGATE_FAILED);
  CHECK_THAT(tidegate_last_error(), mentions("model.safetensors: File too large"));

  folder.write("metrics.json", "{}");
  check_refused(tidegate_save(model, file.c_str()), "part of a finished run");
  CHECK(read_file(file) == "earlier");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 2);
}
