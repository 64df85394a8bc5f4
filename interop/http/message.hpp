#pragma once

#include <functional>
#include <map>
#include <string>

namespace tidegate::http {

struct Request {
  /// In lower case. The content type has no parameters.
  std::string content_type, accept;
  std::string body;
};

struct Response {
  int status = 200;
  std::string content_type, body;
  std::map<std::string, std::string> headers;
};

inline constexpr const char* kJson = "application/json";

/// {"error": message}
Response error_response(int status, const std::string& message);

struct Route {
  /// GET or POST.
  std::string method, path;
  /// Called on many threads at once. An InputError becomes status 400, and any other exception 500.
  std::function<Response(const Request&)> answer;
};

}  // namespace tidegate::http
