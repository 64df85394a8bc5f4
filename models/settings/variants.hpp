#pragma once

#include <tidegate/models/settings/settings.hpp>

namespace tidegate {

/// A model with settings of its own, among others that share its data and its task.
struct Variant {
  std::string name;
  Settings settings;
};

/// From "bigru" or "bigru:readout=attention:hidden=32", on top of `base`.
Variant parse_variant(const std::string& text, const Settings& base);
/// The text from which parse_variant gives `settings` again.
std::string variant_text(Settings settings, Settings base);

/// The seed so many places on, within the range that the setting allows.
inline int seed_after(int seed, size_t places = 1) { return static_cast<int>((seed + places) % (1U << 31)); }

}  // namespace tidegate
