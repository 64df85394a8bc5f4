#pragma once

#include <tidegate/datasets/detail/time_zone.hpp>
#include <tidegate/datasets/row.hpp>
#include <tidegate/datasets/schema.hpp>

namespace tidegate::detail {

/// Lays times that come one by one on the grid that the first of them sets.
class RowClock {
 public:
  RowClock(const Schema& schema, int steps_ahead);

  /// Its row 0 is the newest step, so that row numbers never run out. It is right for `steps_ahead` more.
  const Timeline& timeline() const { return timeline_; }

  /// The time with the offset that the schema's zone gives it. `previous` is the last one, if there is any.
  RowTime in_zone(RowTime time, std::optional<RowTime> previous) const;
  /// How many steps after the newest a time in the zone belongs. Throws InputError if it is before it.
  int steps_to(RowTime time) const;

  void start(RowTime time);
  /// Moves on to a step that has no row, or to one whose row states this offset.
  void advance(int steps, std::optional<int> utc_offset = {});

 private:
  void look_ahead();

  int steps_ahead_;
  std::optional<ZoneOffsets> zone_;
  Timeline timeline_;
  std::vector<Timeline::Offset> spare_offsets_;
};

}  // namespace tidegate::detail
