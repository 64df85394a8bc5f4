#include <tidegate/interop/c/boundary.hpp>

#include <algorithm>

namespace tidegate::c {
namespace {

thread_local char last_error[1024];

}  // namespace

tidegate_status fail(tidegate_status status, std::string_view message) noexcept {
  const size_t length = std::min(message.size(), sizeof last_error - 1);
  *std::copy_n(message.begin(), length, last_error) = '\0';
  return status;
}

std::vector<const char*> c_texts(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), [](const std::string& text) { return text.c_str(); });
  return pointers;
}

}  // namespace tidegate::c

const char* tidegate_last_error() { return tidegate::c::last_error; }
