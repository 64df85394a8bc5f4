#pragma once

#include <tidegate/core/support/error.hpp>

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

namespace tidegate::detail {

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// "1 row", "2 rows".
inline std::string counted(long long count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tidegate::detail
