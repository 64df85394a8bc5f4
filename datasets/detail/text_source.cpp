#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/core/support/text.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/text_source.hpp>

#include <iconv.h>

#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

namespace tidegate::detail {
namespace {

constexpr size_t kBlockBytes = size_t{1} << 20;

}  // namespace

TextSource::TextSource(std::string head, std::istream& stream, std::string name, const std::string& encoding)
    : head_(std::move(head)),
      stream_(stream),
      name_(std::move(name)),
      encoding_(encoding.empty() ? "utf-8" : lower_case(encoding)),
      is_utf8_(encoding_ == "utf-8" || encoding_ == "utf8") {}

std::string TextSource::next_block(int lines_before) {
  std::string text = read_bytes();
  const bool all_ascii = is_ascii(std::accumulate(text.begin(), text.end(), '\0', std::bit_or<char>()));
  if (!is_utf8_ || !all_ascii) text = decode(text, lines_before);
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  if (text.contains('\0')) std::erase(text, '\0');
  return text;
}

std::string TextSource::read_bytes() {
  std::string bytes = std::exchange(head_, {});
  // In another encoding a newline byte may be part of a character, so the whole file is one block.
  do {
    const size_t size = bytes.size();
    bytes.resize(size + kBlockBytes);
    stream_.read(bytes.data() + size, kBlockBytes);
    bytes.resize(size + stream_.gcount());
    check_bytes(name_, bytes_read_ + std::ssize(bytes), kMostTextBytes, "a table");
  } while (!is_utf8_ && stream_);
  if (stream_) finish_line(bytes);
  if (stream_.bad()) refuse("{} could not be read to its end.", name_);
  bytes_read_ += std::ssize(bytes);
  return bytes;
}

void TextSource::finish_line(std::string& bytes) {
  const size_t start = bytes.find_last_of("\r\n") + 1;
  for (char next = 0; stream_.get(next);) {
    bytes += next;
    if (next == '\n' || (next == '\r' && stream_.peek() != '\n')) return;
    if (bytes.size() - start > kMostLineBytes) {
      refuse("{} has a line of over {} MB, which is the limit. Check that it is a table with one row a line.",
             name_, kMostLineBytes / kMegabyte);
    }
  }
}

std::string TextSource::decode(std::string& bytes, int lines_before) const {
  std::string text(bytes.size() * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    refuse("--encoding '{}' is not known. Try utf-8, utf-16, cp1252 or gbk; `iconv -l` lists all.",
           encoding_);
  }
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  if (in_left > 0) {
    refuse(
        "{}, row {}: the text is not {}. Name its encoding with --encoding, such as cp1252, utf-16 or gbk.",
        name_, lines_before + 1 + std::ranges::count(text, '\n'), encoding_);
  }
  return text;
}

}  // namespace tidegate::detail
