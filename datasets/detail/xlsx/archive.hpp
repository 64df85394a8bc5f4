#pragma once

#include <zip.h>

#include <pugixml.hpp>

#include <cstdint>
#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <string_view>

namespace tidegate::detail {

/// The zip archive of XML parts that a workbook is. No part is ever unpacked whole.
class Archive {
 public:
  /// Returns whether to go on.
  using Visitor = std::function<bool(pugi::xml_node)>;

  /// `head` is what has already been taken from the stream.
  Archive(std::string head, std::istream& stream, std::string source);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  const std::string& source() const { return source_; }
  bool has(const std::string& part) const;

  /// Visits each `element` directly inside the part's first `container`.
  void for_each(const std::string& part, std::string_view container, std::string_view element,
                const Visitor& visit);

  /// Refuses `bytes` if no real workbook of this size unpacks to so many.
  void check_size(uint64_t bytes) const;
  [[noreturn]] void refuse_damaged(std::string_view problem) const;

 private:
  bool append_block(zip_file_t& file, std::string& text);
  bool visit_piece(std::string_view xml, std::string_view element, const Visitor& visit) const;

  std::string source_;
  std::string bytes_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
  uint64_t unpacked_ = 0;
};

/// A name without its namespace prefix, which differs between the programs that write workbooks.
inline std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace tidegate::detail
