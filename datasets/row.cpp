#include <tidegate/datasets/detail/civil.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/time_text.hpp>
#include <tidegate/datasets/row.hpp>

namespace tidegate {

RowTime RowTime::parse(std::string_view text) {
  const auto stamp = detail::parse_stamp(text, detail::DateOrder::year_first);
  if (!stamp || stamp->has_short_year)
    detail::refuse("'{}' is not a time such as 2024-01-31T18:00:00.", text);
  if (!stamp->offset_minutes) return stamp->local;
  return {stamp->local - *stamp->offset_minutes * detail::kMinute, *stamp->offset_minutes};
}

}  // namespace tidegate
