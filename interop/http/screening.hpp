#pragma once

#include <httplib.h>

#include <optional>

#include <tidegate/interop/http/server.hpp>

namespace tidegate::http {

size_t most_body_bytes(const ServerOptions& options);
Response body_too_large(const ServerOptions& options);

bool has_body(const httplib::Request& request);
/// In lower case, without its parameters.
std::string content_type_of(const httplib::Request& request);

/// The refusal, if any, that a request earns by its head alone.
std::optional<Response> screen(const httplib::Request& request, const std::vector<Route>& routes,
                               const ServerOptions& options, bool is_loopback);

}  // namespace tidegate::http
