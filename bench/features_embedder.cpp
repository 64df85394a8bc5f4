// For features.py: a program that embeds the library, and prints the median seconds of a call.

#include <tidegate/tidegate.h>

#include <cstdio>
#include <stdexcept>

#include <tidegate/bench/support/stopwatch.hpp>
#include <tidegate/models/forecast.hpp>

namespace {

using namespace tidegate;

double median_seconds(int calls, const std::function<void()>& work) {
  std::vector<double> seconds(calls);
  for (double& each : seconds) each = bench::seconds_of(work);
  return bench::median(seconds);
}

double forecast_in_cpp(const char* run, const char* file, int calls) {
  const Model model = Model::load(run);
  return median_seconds(calls, [&] { predict(model, file); });
}

double forecast_in_c(const char* run, const char* file, int calls) {
  tidegate_model* model = nullptr;
  if (tidegate_load(run, &model) != TIDEGATE_OK) throw std::runtime_error(tidegate_last_error());
  const std::shared_ptr<tidegate_model> owner(model, tidegate_free_model);
  const tidegate_data data{.path = file};
  return median_seconds(calls, [&] {
    const tidegate_forecast* forecast = nullptr;
    if (tidegate_predict(model, &data, nullptr, &forecast) != TIDEGATE_OK)
      throw std::runtime_error(tidegate_last_error());
    tidegate_free_forecast(forecast);
  });
}

double measure(int count, char** arguments) {
  const std::string_view job = count > 1 ? arguments[1] : "";
  if (job == "read" && count == 3) return bench::seconds_of([&] { read_table(arguments[2]); });
  if ((job != "c++" && job != "c") || count != 5 || std::stoi(arguments[4]) < 1)
    throw std::invalid_argument("usage: features_embedder read DATA, or c++|c MODEL DATA CALLS");
  return (job == "c" ? forecast_in_c : forecast_in_cpp)(arguments[2], arguments[3], std::stoi(arguments[4]));
}

}  // namespace

int main(int count, char** arguments) try {
  std::printf("%g\n", measure(count, arguments));
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
