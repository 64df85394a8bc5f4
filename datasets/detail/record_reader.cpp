#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/record_reader.hpp>

#include <bit>
#include <cstring>
#include <new>
#include <utility>

namespace tidegate::detail {
namespace {

std::string_view take_line(std::string_view& text) {
  // Searching a piece at a time keeps a file that has only one kind of line end linear.
  constexpr size_t kPiece = 512;
  size_t length = 0;
  for (size_t found = kPiece; found == kPiece; length += found) {
    std::string_view piece = text.substr(length, kPiece);
    piece = piece.substr(0, piece.find('\n'));
    found = std::min(piece.size(), piece.find('\r'));
  }
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  drop_prefix(text, "\r");
  drop_prefix(text, "\n");
  return line;
}

}  // namespace

RecordReader::RecordReader(char separator) : separator_(separator) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, separator);
}

RecordReader::~RecordReader() { csv_free(&parser_); }

const Record* RecordReader::next(std::string_view& text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    ++lines_read_;
    if (complete_) {
      record_.line = lines_read_;
      record_.cells.clear();
    }
    // Most lines have no quote, and splitting those in place is several times faster than libcsv.
    (complete_ && !line.contains('"')) ? split_plain(line) : split_quoted(line);
    // An empty cell alone on its line is written "", to tell it from a blank line.
    const bool is_lone_empty_cell = complete_ && separator_ == kNoSeparator && line == R"("")";
    if (is_lone_empty_cell || record_.cells.size() > kMostColumns) return &record_;
    if (!std::ranges::all_of(record_.cells, &std::string_view::empty)) return &record_;
  }
  return nullptr;
}

inline void RecordReader::add_cell(std::string_view cell) {
  // One too many is enough to be refused for.
  if (record_.cells.size() > kMostColumns) return;
  cell = trimmed(cell);
  if (!cell.empty() || separator_ != ' ') record_.cells.emplace_back(cell.data(), cell.size());
}

void RecordReader::split_plain(std::string_view line) {
  // Cells are too short for a call to memchr to pay, so eight bytes are compared at a time.
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kOnes = 0x0101010101010101, kLowBits = 0x7f * kOnes;
  const uint64_t separators = kOnes * static_cast<uint8_t>(separator_);
  const char *start = line.data(), *next = start, *const end = start + line.size();
  const auto end_cell = [&](const char* separator) {
    add_cell({std::exchange(start, separator + 1), separator});
  };
  for (uint64_t word = 0; end - next >= 8; next += 8) {
    std::memcpy(&word, next, 8);
    word ^= separators;
    // The top bit of each byte that is zero.
    for (uint64_t found = ~(((word & kLowBits) + kLowBits) | word | kLowBits); found != 0; found &= found - 1)
      end_cell(next + std::countr_zero(found) / 8);
  }
  for (; next != end; ++next) {
    if (*next == separator_) end_cell(next);
  }
  add_cell({start, end});
}

void RecordReader::split_quoted(std::string_view line) {
  if (std::exchange(complete_, false)) {
    bytes_.clear();
    cell_ends_.clear();
  }
  parse(line);
  parse("\n");
  if (!complete_) return;
  size_t start = 0;
  for (const size_t end : cell_ends_) {
    add_cell({bytes_.data() + start, end - start});
    start = end;
  }
}

void RecordReader::parse(std::string_view bytes) {
  const auto end_cell = [](void* cell, size_t size, void* self) {
    auto& reader = *static_cast<RecordReader*>(self);
    if (size > 0) reader.bytes_.append(static_cast<const char*>(cell), size);
    reader.cell_ends_.push_back(reader.bytes_.size());
  };
  const auto end_record = [](int, void* self) { static_cast<RecordReader*>(self)->complete_ = true; };
  // Outside its strict mode, libcsv stops early only when memory runs out.
  if (csv_parse(&parser_, bytes.data(), bytes.size(), end_cell, end_record, this) != bytes.size()) {
    throw std::bad_alloc();
  }
}

}  // namespace tidegate::detail
