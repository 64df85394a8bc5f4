#pragma once

#include <memory>
#include <vector>

#include <tidegate/interop/http/message.hpp>

namespace tidegate::http {

struct ServerOptions {
  std::string host = "127.0.0.1";
  /// With 0, any that is free.
  int port = 8080;
  double body_megabytes = 16;
  /// For a request to arrive in full, for its answer to be taken, and for a connection to stay idle.
  double timeout_seconds = 10;
};

/// Answers requests on threads of its own for as long as it lives. Every error is JSON.
class Server {
 public:
  /// Throws InputError if it cannot listen there.
  Server(const ServerOptions& options, std::vector<Route> routes);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Finishes the requests that have begun.
  ~Server();

  std::string url() const;
  bool is_loopback() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace tidegate::http
