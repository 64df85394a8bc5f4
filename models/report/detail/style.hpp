#pragma once

#include <string_view>

namespace tidegate::page {

/// The text of style.css, and the name by which a Content-Security-Policy allows it.
extern const std::string_view kStyleSheet, kStyleHash;

}  // namespace tidegate::page
