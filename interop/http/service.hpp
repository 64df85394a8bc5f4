#pragma once

#include <tidegate/interop/http/message.hpp>
#include <tidegate/models/model.hpp>

namespace tidegate::http {

/// POST /predict, GET /model and GET /health. `settings` says how to read rows, on which device to forecast,
/// and as its threads, how many forecasts may run at once.
std::vector<Route> forecast_routes(const Model& model, const Settings& settings);

}  // namespace tidegate::http
