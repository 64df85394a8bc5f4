#include <tidegate/interop/http/service.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/detail/series_groups.hpp>
#include <tidegate/interop/http/json.hpp>
#include <tidegate/interop/http/predictor.hpp>
#include <tidegate/interop/http/workers.hpp>
#include <tidegate/models/training/device.hpp>

namespace tidegate::http {
namespace {

constexpr const char* kCsv = "text/csv";
constexpr const char* kSource = "the request";
/// Every series is padded to a whole window, so a small body could otherwise ask for gigabytes.
constexpr Index kMostWindowSteps = 2'000'000;

bool sends_json(const Request& request) {
  const size_t first = request.body.find_first_not_of(" \t\r\n");
  const bool looks_like_it =
      first != std::string::npos && (request.body[first] == '[' || request.body[first] == '{');
  return request.content_type == kJson || (request.content_type != kCsv && looks_like_it);
}

bool wants_json(const Request& request) {
  const size_t json = request.accept.find(kJson), csv = request.accept.find(kCsv);
  return json == csv ? sends_json(request) : json < csv;
}

Response respond(const Request& request, const Forecast& forecast) {
  if (wants_json(request)) return {200, kJson, to_json(forecast)};
  Response response{200, "text/csv; charset=utf-8", forecast.to_csv()};
  if (!forecast.notes.empty()) response.headers["Tidegate-Notes"] = notes_header(forecast.notes);
  return response;
}

kernels::BackendPtr one_thread_of(Settings settings) {
  settings.threads = 1;
  return forecasting_backend(settings);
}

class Predictions {
 public:
  Predictions(Model model, const Settings& settings)
      : model_(std::move(model)),
        read_(settings.read),
        backend_(one_thread_of(settings)),
        predictors_(cpu_backend(settings)->threads()),
        workers_(predictors_.size()) {}

  Response answer(const Request& request) {
    // A workbook is an archive, which could unpack to any size.
    if (request.body.starts_with("PK\x03\x04"))
      return error_response(415, "Send CSV or JSON, not a workbook.");
    Response response;
    workers_.run([&](size_t worker) {
      std::unique_ptr<Predictor>& predictor = predictors_[worker];
      if (!predictor) predictor = std::make_unique<Predictor>(model_, backend_);
      response = respond(request, (*predictor)(read(request)));
    });
    return response;
  }

 private:
  Table read(const Request& request) const {
    Table table = sends_json(request) ? table_of_json(request.body, read_, kSource)
                                      : parse_table(request.body, read_, kSource);
    const Settings& settings = model_.settings();
    const Index most =
        std::max<Index>(1, kMostWindowSteps / (settings.lookback + settings.gap + settings.horizon));
    if (table.rows() > most && std::ssize(detail::group_series(table, model_.schema().series)) > most)
      throw InputError(fmt::format("The request holds over {} series. Send them in several.", most));
    return table;
  }

  const Model model_;
  const ReadOptions read_;
  const kernels::BackendPtr backend_;
  std::vector<std::unique_ptr<Predictor>> predictors_;
  Workers workers_;
};

}  // namespace

std::vector<Route> forecast_routes(const Model& model, const Settings& settings) {
  const auto always = [](const std::string& json) {
    return [json](const Request&) { return Response{200, kJson, json}; };
  };
  const auto predictions = std::make_shared<Predictions>(model, settings);
  return {
      {"POST", "/predict", [predictions](const Request& request) { return predictions->answer(request); }},
      {"GET", "/model", always(to_json(model, settings.read))},
      {"GET", "/health", always("{\"status\":\"ok\"}\n")}};
}

}  // namespace tidegate::http
