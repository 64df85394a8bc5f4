# The page's Content-Security-Policy allows one style sheet, by its SHA-256 in base 64.
function(tidegate_policy_hash text result)
  set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  set(digits "")
  # Three hexadecimal digits make two of base 64; the last is padding.
  foreach(start RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${start} 3 bits)
    foreach(shift IN ITEMS 6 0)
      math(EXPR index "(0x${bits} >> ${shift}) & 63")
      string(SUBSTRING ${alphabet} ${index} 1 digit)
      string(APPEND digits ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${digits} 0 43 digits)
  set(${result} "sha256-${digits}=" PARENT_SCOPE)
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS detail/style.css)
file(READ detail/style.css STYLE_SHEET)
tidegate_policy_hash("${STYLE_SHEET}" STYLE_HASH)
configure_file(detail/style.cpp.in style.cpp @ONLY)

target_sources(tidegate PRIVATE
  report.cpp ${CMAKE_CURRENT_BINARY_DIR}/style.cpp
  detail/attention.cpp detail/background.cpp detail/chart.cpp detail/diagnostics.cpp detail/html.cpp
  detail/numbers.cpp detail/paths.cpp detail/search.cpp detail/time_axis.cpp detail/traces.cpp detail/verdict.cpp)
