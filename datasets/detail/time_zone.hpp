#pragma once

#include <tidegate/datasets/detail/series_groups.hpp>

#include <string>
#include <vector>

namespace tidegate::detail {

// Each of these throws InputError for a zone that the system's database lacks.

/// A zone's offsets from UTC, in minutes. Looking them up neither allocates nor locks.
class ZoneOffsets {
 public:
  /// The offsets that a local time can have, which differ where the clock goes back and repeats it.
  struct Readings {
    int16_t first, second;
    bool is_skipped = false;
  };

  explicit ZoneOffsets(const std::string& name);

  int16_t at(Time utc) const;
  Readings of_local(Time local) const;
  /// Sets the offsets of a timeline's first `rows` rows, be they absent from the file or beyond its end. They
  /// are built in `spare`, which is left with the old ones.
  void follow(Timeline& timeline, int rows, std::vector<Timeline::Offset>& spare) const;

 private:
  struct Period {
    Time begin;
    int16_t minutes;
  };

  std::vector<Period> periods_;
};

/// Whether times without offsets are read as the zone's. Longer steps are evenly spaced on the local clock,
/// and would not be in UTC.
bool takes_zone(Step step);

/// Gives the zone's offsets to Unix times and to times that state others.
void convert_to_zone(Table& table, const std::string& zone);

/// Reads times without offsets as the zone's, and notes the changes of its clock.
void place_in_zone(Table& table, const std::vector<SeriesGroup>& groups, Step step, const std::string& zone);

}  // namespace tidegate::detail
