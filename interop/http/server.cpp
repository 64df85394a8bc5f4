#include <tidegate/interop/http/server.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/text.hpp>
#include <tidegate/interop/http/connection.hpp>
#include <tidegate/interop/http/screening.hpp>

namespace tidegate::http {
namespace {

using Clock = Connection::Clock;

/// Each has a thread. Further clients wait their turn.
constexpr int kMostConnections = 128;
constexpr size_t kMostHeadBytes = 16384;
/// How often an idle connection looks whether it should end.
constexpr std::chrono::milliseconds kIdleCheck{100};

/// The request that a thread is serving. cpp-httplib's handlers have no argument to carry it.
struct Exchange {
  Connection* connection;
  /// Whatever is left of a request must not be taken for the next.
  bool read_in_full = false;
};
thread_local Exchange exchange;

void deliver(Response response, httplib::Response& to) {
  to.status = response.status;
  to.body = std::move(response.body);
  to.headers = {response.headers.begin(), response.headers.end()};
  to.set_header("Content-Type", response.content_type);
  to.set_header("X-Content-Type-Options", "nosniff");
}

Response answer(const Route& route, const httplib::Request& head, std::string body) {
  try {
    return route.answer(
        {content_type_of(head), lower_case(head.get_header_value("Accept")), std::move(body)});
  } catch (const InputError& error) {
    return error_response(400, error.what());
  } catch (const std::exception& error) {
    return error_response(500, error.what());
  }
}

}  // namespace

class Server::Listener final : public httplib::Server {
 public:
  Listener(ServerOptions options, std::vector<Route> routes)
      : options_(std::move(options)), routes_(std::move(routes)) {
    new_task_queue = [] { return new httplib::ThreadPool(kMostConnections); };
    set_tcp_nodelay(true);
    // The default, SO_REUSEPORT, would let a second server take half of the requests unnoticed.
    set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    add_checks();
    for (const Route& route : routes_) add(route);
    open_port();
    thread_ = std::jthread([this] { listen_after_bind(); });
    // Until then, stop() would do nothing.
    while (!is_running()) std::this_thread::yield();
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() override { stop(); }

  std::string url;
  bool is_loopback = false;

 private:
  void open_port() {
    if (!(options_.body_megabytes > 0 && options_.body_megabytes <= 2000))
      throw InputError("--max-body must be above 0, and at most 2000.");
    if (!(options_.timeout_seconds > 0 && options_.timeout_seconds <= 86400))
      throw InputError("--timeout must be above 0, and at most 86400.");
    errno = 0;
    if (!bind_to_port(options_.host, options_.port)) {
      throw InputError(fmt::format(
          "Cannot listen on {} port {}: {}. Choose another --host or --port.", options_.host, options_.port,
          errno == EADDRINUSE || errno == EACCES ? std::strerror(errno) : "no such address here"));
    }
    // cpp-httplib's backlog of 5 would drop clients that connect at the same moment.
    ::listen(svr_sock_, SOMAXCONN);
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    getsockname(svr_sock_, reinterpret_cast<sockaddr*>(&address), &size);
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo(reinterpret_cast<sockaddr*>(&address), size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    url = address.ss_family == AF_INET6 ? fmt::format("http://[{}]:{}", host, port)
                                        : fmt::format("http://{}:{}", host, port);
    is_loopback = url.starts_with("http://127.") || url.starts_with("http://[::1]");
  }

  bool refuses(const httplib::Request& request, httplib::Response& response) const {
    const std::optional<Response> refusal = screen(request, routes_, options_, is_loopback);
    if (refusal) deliver(*refusal, response);
    return refusal.has_value();
  }

  /// For a request that cpp-httplib could not read.
  Response explain(int status) const {
    switch (exchange.connection->overrun()) {
      case Connection::Overrun::time:
        return error_response(408, fmt::format("The request took over {} s to arrive. See --timeout.",
                                               options_.timeout_seconds));
      case Connection::Overrun::head: return error_response(431, "The request's headers are too long.");
      case Connection::Overrun::body: return body_too_large(options_);
      case Connection::Overrun::none: break;
    }
    return error_response(status, "The request is not well-formed HTTP.");
  }

  void add_checks() {
    set_expect_100_continue_handler([this](const httplib::Request& request, httplib::Response& response) {
      return refuses(request, response) ? response.status : 100;
    });
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      return refuses(request, response) ? HandlerResponse::Handled : HandlerResponse::Unhandled;
    });
    set_error_handler(Handler([this](const httplib::Request&, httplib::Response& response) {
      if (response.body.empty()) deliver(explain(response.status), response);
    }));
    set_post_routing_handler([](const httplib::Request&, httplib::Response& response) {
      response.headers.erase("Keep-Alive");
      if (!exchange.read_in_full && !response.has_header("Connection"))
        response.set_header("Connection", "close");
    });
  }

  void add(const Route& route) {
    if (route.method == "GET") {
      Get(route.path, [&route](const httplib::Request& request, httplib::Response& response) {
        deliver(answer(route, request, ""), response);
      });
      return;
    }
    Post(route.path, [&route](const httplib::Request& request, httplib::Response& response,
                              const httplib::ContentReader& read) {
      std::string body;
      const bool complete = read([&](const char* bytes, size_t count) {
        body.append(bytes, count);
        return true;
      });
      exchange.read_in_full = complete && exchange.connection->overrun() == Connection::Overrun::none;
      response.status = 400;
      if (exchange.read_in_full) deliver(answer(route, request, std::move(body)), response);
    });
  }

  bool is_stopping() const { return svr_sock_ == INVALID_SOCKET; }
  bool is_full() const { return connections_ == kMostConnections; }
  Clock::duration timeout() const {
    return std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(options_.timeout_seconds));
  }

  bool request_begins(const Connection& connection) const {
    for (const Clock::time_point end = Clock::now() + timeout(); Clock::now() < end;) {
      if (connection.awaits_reading(kIdleCheck)) return true;
      if (is_stopping()) break;
    }
    return false;
  }

  /// Returns whether the connection can take another request.
  bool serve_request(Connection& connection) {
    exchange = {&connection};
    connection.start_request(kMostHeadBytes);
    const bool is_last = is_stopping() || is_full();
    bool client_closes = false;
    const bool answered = process_request(connection, is_last, client_closes, [&](httplib::Request& request) {
      connection.start_body(most_body_bytes(options_));
      exchange.read_in_full = !has_body(request);
      // Answers go whole, and compressing one takes longer than forecasting.
      request.ranges.clear();
      request.headers.erase("Accept-Encoding");
    });
    if (!connection.flush() || !answered) return false;
    if (!exchange.read_in_full) connection.discard_rest();
    return exchange.read_in_full && !is_last && !client_closes;
  }

  bool process_and_close_socket(socket_t socket) override {
    ++connections_;
    try {
      Connection connection(socket, timeout());
      while (request_begins(connection) && serve_request(connection)) {
      }
    } catch (const std::exception& error) {
      fmt::print(stderr, "Dropped a connection: {}\n", error.what());
    }
    --connections_;
    return true;
  }

  const ServerOptions options_;
  const std::vector<Route> routes_;
  std::atomic<int> connections_ = 0;
  std::jthread thread_;
};

Server::Server(const ServerOptions& options, std::vector<Route> routes)
    : listener_(std::make_unique<Listener>(options, std::move(routes))) {}

Server::~Server() = default;

std::string Server::url() const { return listener_->url; }
bool Server::is_loopback() const { return listener_->is_loopback; }

}  // namespace tidegate::http
