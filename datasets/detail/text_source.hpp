#pragma once

#include <cstdint>
#include <istream>
#include <string>

namespace tidegate::detail {

/// Hands out a stream as UTF-8 in blocks of whole lines, so that a large file is never held twice.
class TextSource {
 public:
  /// `head` is what has already been taken from the stream.
  TextSource(std::string head, std::istream& stream, std::string name, const std::string& encoding);

  /// The next block, which follows `lines_before` lines; empty at the end.
  std::string next_block(int lines_before);

 private:
  std::string read_bytes();
  void finish_line(std::string& bytes);
  std::string decode(std::string& bytes, int lines_before) const;

  std::string head_;
  std::istream& stream_;
  std::string name_;
  std::string encoding_;
  bool is_utf8_;
  int64_t bytes_read_ = 0;
};

}  // namespace tidegate::detail
