#include <tidegate/interop/http/screening.hpp>

#include <fmt/format.h>

#include <charconv>

#include <tidegate/core/support/text.hpp>

namespace tidegate::http {
namespace {

/// A web page reaches a local server by pointing a name of its own at it. It cannot do that with an address.
bool names_this_machine(const std::string& host_and_port, const ServerOptions& options) {
  const std::string host = lower_case(host_and_port.substr(0, host_and_port.find(':')));
  in_addr address{};
  return host.empty() || host.starts_with('[') || inet_pton(AF_INET, host.c_str(), &address) == 1 ||
         host == "localhost" || host == lower_case(options.host);
}

std::optional<Response> screen_sender(const httplib::Request& request, const ServerOptions& options,
                                      bool is_loopback) {
  const std::string host = request.get_header_value("Host");
  if (is_loopback && !names_this_machine(host, options))
    return error_response(403, "The Host header must be localhost or an address.");
  if (request.has_header("Origin") &&
      !request.get_header_value("Origin").ends_with(fmt::format("://{}", host)))
    return error_response(403, "Requests from other sites' pages are refused.");
  return std::nullopt;
}

std::optional<Response> screen_route(const httplib::Request& request, const std::vector<Route>& routes) {
  const auto route = std::ranges::find(routes, request.path, &Route::path);
  if (route == routes.end()) {
    std::vector<std::string> known(routes.size());
    std::ranges::transform(routes, known.begin(),
                           [](const Route& each) { return each.method + ' ' + each.path; });
    return error_response(404, fmt::format("There is no such path. Use one of: {}.", fmt::join(known, ", ")));
  }
  if (request.method == route->method || (request.method == "HEAD" && route->method == "GET"))
    return std::nullopt;
  Response refusal = error_response(405, fmt::format("{} takes {}.", route->path, route->method));
  refusal.headers["Allow"] = route->method;
  return refusal;
}

std::optional<Response> screen_body(const httplib::Request& request, const ServerOptions& options) {
  // A compressed body could unpack to any size.
  if (request.has_header("Content-Encoding") && request.get_header_value("Content-Encoding") != "identity")
    return error_response(415, "Send the body uncompressed.");
  if (content_type_of(request).starts_with("multipart/"))
    return error_response(415,
                          "Send the rows as the body itself, not as a form; with curl, by --data-binary.");

  const size_t framings =
      request.get_header_value_count("Content-Length") + request.get_header_value_count("Transfer-Encoding");
  if (framings == 0) return error_response(411, "Send a body, with its Content-Length.");
  if (framings == 1 && lower_case(request.get_header_value("Transfer-Encoding")) == "chunked")
    return std::nullopt;
  const std::string stated = request.get_header_value("Content-Length");
  size_t length = 0;
  const auto [end, fault] = std::from_chars(stated.data(), stated.data() + stated.size(), length);
  if (framings > 1 || fault == std::errc::invalid_argument || end != stated.data() + stated.size())
    return error_response(400, "Send either one Content-Length, as a number, or a chunked body.");
  if (fault != std::errc() || length > most_body_bytes(options)) return body_too_large(options);
  return std::nullopt;
}

}  // namespace

size_t most_body_bytes(const ServerOptions& options) {
  return static_cast<size_t>(options.body_megabytes * 1e6);
}

Response body_too_large(const ServerOptions& options) {
  return error_response(413,
                        fmt::format("The body is over {} MB. Send only the newest rows, or raise --max-body.",
                                    options.body_megabytes));
}

bool has_body(const httplib::Request& request) {
  return request.has_header("Transfer-Encoding") ||
         (request.has_header("Content-Length") && request.get_header_value("Content-Length") != "0");
}

std::string content_type_of(const httplib::Request& request) {
  const std::string stated = request.get_header_value("Content-Type");
  return lower_case(stated.substr(0, stated.find_first_of("; ")));
}

std::optional<Response> screen(const httplib::Request& request, const std::vector<Route>& routes,
                               const ServerOptions& options, bool is_loopback) {
  if (auto refusal = screen_sender(request, options, is_loopback)) return refusal;
  if (auto refusal = screen_route(request, routes)) return refusal;
  return request.method == "POST" ? screen_body(request, options) : std::nullopt;
}

}  // namespace tidegate::http
