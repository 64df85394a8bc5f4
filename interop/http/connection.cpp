#include <tidegate/interop/http/connection.hpp>

#include <poll.h>

#include <utility>

namespace tidegate::http {

Connection::~Connection() { close(socket_); }

bool Connection::ready(short event, Clock::time_point deadline) const {
  pollfd watched{socket_, event, 0};
  for (Clock::time_point now; (now = Clock::now()) < deadline;) {
    const int found = poll(&watched, 1, std::chrono::ceil<std::chrono::milliseconds>(deadline - now).count());
    if (found >= 0 || errno != EINTR) return found > 0;
  }
  return false;
}

bool Connection::awaits_reading(Clock::duration wait) const {
  return !unread_.empty() || ready(POLLIN, Clock::now() + wait);
}

void Connection::start_request(size_t head_bytes) {
  deadline_ = Clock::now() + timeout_;
  allowance_ = head_bytes;
  in_body_ = false;
}

void Connection::start_body(size_t body_bytes) {
  allowance_ = body_bytes;
  in_body_ = true;
}

bool Connection::receive() {
  if (!ready(POLLIN, deadline_)) {
    overrun_ = Overrun::time;
    return false;
  }
  unread_ = {buffer_.data(),
             static_cast<size_t>(std::max<ssize_t>(0, recv(socket_, buffer_.data(), buffer_.size(), 0)))};
  return !unread_.empty();
}

ssize_t Connection::read(char* to, size_t size) {
  if (allowance_ == 0) overrun_ = in_body_ ? Overrun::body : Overrun::head;
  // The client may be waiting for a "100 Continue".
  if (overrun_ != Overrun::none || (unread_.empty() && !(flush() && receive()))) return 0;
  const size_t count = unread_.copy(to, std::min(size, allowance_));
  unread_.remove_prefix(count);
  allowance_ -= count;
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* from, size_t size) {
  unsent_.append(from, size);
  return static_cast<ssize_t>(size);
}

bool Connection::flush() {
  const std::string bytes = std::exchange(unsent_, {});
  const Clock::time_point deadline = Clock::now() + timeout_;
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && (errno != EAGAIN || !ready(POLLOUT, deadline))) return false;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

void Connection::discard_rest() {
  shutdown(socket_, SHUT_WR);
  deadline_ = Clock::now() + std::min<Clock::duration>(timeout_, std::chrono::seconds(2));
  while (receive()) {
  }
}

}  // namespace tidegate::http
