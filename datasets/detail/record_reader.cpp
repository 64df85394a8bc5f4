#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/record_reader.hpp>

#include <new>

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
    ++lines_read_;
    if (complete_) {
      record_.line = lines_read_;
      bytes_.clear();
      cell_ends_.clear();
      complete_ = false;
    }
    parse(take_line(text));
    parse("\n");
    if (complete_ && collect_cells()) return &record_;
  }
  return nullptr;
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

bool RecordReader::collect_cells() {
  record_.cells.clear();
  bool any_filled = false;
  size_t start = 0;
  for (const size_t end : cell_ends_) {
    const std::string_view cell = trimmed({bytes_.data() + start, end - start});
    if (!cell.empty() || separator_ != ' ') record_.cells.push_back(cell);
    any_filled |= !cell.empty();
    start = end;
  }
  return any_filled;
}

}  // namespace tidegate::detail
