#pragma once

#include <httplib.h>

#include <chrono>

namespace tidegate::http {

/// A client's socket, with a deadline and an allowance of bytes for each request. On its own, cpp-httplib
/// limits only the time between two packets, and the size of a body that states it.
class Connection final : public httplib::Stream {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Overrun { none, time, head, body };

  Connection(socket_t socket, Clock::duration timeout) : socket_(socket), timeout_(timeout) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  /// Whether something arrives in that time, be it the end.
  bool awaits_reading(Clock::duration wait) const;
  void start_request(size_t head_bytes);
  void start_body(size_t body_bytes);
  /// Past a limit, reading finds the end of the stream.
  Overrun overrun() const { return overrun_; }
  /// Sends what has been written, in one piece.
  bool flush();
  /// Lets a client that is still sending finish. Closing on it would reset the connection, and with that
  /// throw away the answer.
  void discard_rest();

  ssize_t read(char* to, size_t size) override;
  ssize_t write(const char* from, size_t size) override;
  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  socket_t socket() const override { return socket_; }
  // No route asks for the addresses.
  void get_remote_ip_and_port(std::string&, int&) const override {}
  void get_local_ip_and_port(std::string&, int&) const override {}

 private:
  bool ready(short event, Clock::time_point deadline) const;
  bool receive();

  const socket_t socket_;
  const Clock::duration timeout_;
  Clock::time_point deadline_;
  size_t allowance_ = 0;
  bool in_body_ = false;
  Overrun overrun_ = Overrun::none;
  std::array<char, 16384> buffer_;
  std::string_view unread_;
  std::string unsent_;
};

}  // namespace tidegate::http
