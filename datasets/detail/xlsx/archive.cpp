#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/xlsx/archive.hpp>

#include <algorithm>
#include <optional>

namespace tidegate::detail {
namespace {

constexpr size_t kArchiveReadBytes = size_t{64} << 10;
constexpr size_t kLargestArchive = 512 * kMegabyte;
/// Sheets of data pack to about a tenth.
constexpr uint64_t kMostPacking = 100;
constexpr uint64_t kAlwaysAllowed = 64 * kMegabyte;
constexpr uint64_t kNeverAllowed = 4000 * kMegabyte;

[[noreturn]] void refuse_size(const std::string& source, uint64_t most, std::string_view what) {
  refuse("{} holds too much to be read as a workbook: the limit is {} MB {}. Save the data as CSV.", source,
         most / kMegabyte, what);
}

struct Opening {
  std::string prefix;  ///< Such as "x:".
  bool is_empty = false;
};

/// Drops the text up to the end of the container's opening tag, or else all of its complete tags.
std::optional<Opening> skip_to_content(std::string& text, std::string_view container) {
  size_t start = text.find('<');
  for (size_t end = 0; (end = text.find('>', start)) != std::string::npos; start = text.find('<', end)) {
    const std::string_view tag = std::string_view(text).substr(start + 1, end - start - 1);
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t\r\n/"));
    if (local_name(name) != container) continue;
    Opening opening{std::string(name.substr(0, name.size() - container.size())), tag.ends_with('/')};
    text.erase(0, end + 1);
    return opening;
  }
  text.erase(0, start);
  return std::nullopt;
}

}  // namespace

Archive::Archive(std::string head, std::istream& stream, std::string source)
    : source_(std::move(source)), bytes_(std::move(head)) {
  for (std::string block(kArchiveReadBytes, '\0'); stream;) {
    const size_t known_rest = std::max<std::streamsize>(0, stream.rdbuf()->in_avail());
    if (bytes_.size() + known_rest > kLargestArchive) refuse_size(source_, kLargestArchive, "for the file");
    stream.read(block.data(), kArchiveReadBytes);
    bytes_.append(block, 0, stream.gcount());
  }
  zip_source_t* buffer = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  if (buffer == nullptr) throw std::bad_alloc();
  zip_.reset(zip_open_from_source(buffer, ZIP_RDONLY, nullptr));
  if (zip_) return;
  zip_source_free(buffer);
  refuse_damaged("it is not a whole zip archive");
}

bool Archive::has(const std::string& part) const {
  return zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Archive::for_each(const std::string& part, std::string_view container, std::string_view element,
                       const Visitor& visit) {
  zip_stat_t entry;
  if (zip_stat(zip_.get(), part.c_str(), ZIP_FL_NOCASE, &entry) != 0)
    refuse_damaged(fmt::format("it has no part '{}'", part));
  check_size(entry.size);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip_.get(), entry.index, 0),
                                                                zip_fclose);
  if (!file) refuse_damaged(zip_strerror(zip_.get()));

  std::string text;
  std::optional<Opening> opening;
  while (!opening && append_block(*file, text)) opening = skip_to_content(text, container);
  if (opening && !opening->is_empty) {
    // A tree takes several times its text, so the elements are parsed a block at a time.
    const std::string element_start = fmt::format("<{}{}", opening->prefix, element);
    const std::string container_end = fmt::format("</{}{}>", opening->prefix, container);
    for (;;) {
      const size_t end = text.find(container_end);
      const size_t cut = end != std::string::npos ? end : text.rfind(element_start);
      if (cut != std::string::npos) {
        if (!visit_piece(std::string_view(text).substr(0, cut), element, visit)) return;
        text.erase(0, cut);
      }
      if (end != std::string::npos) break;
      if (!append_block(*file, text)) refuse_damaged(fmt::format("'{}' is cut short", part));
    }
  }
  // The checksum is compared only at the part's end.
  while (append_block(*file, text)) text.clear();
}

bool Archive::append_block(zip_file_t& file, std::string& text) {
  const size_t size = text.size();
  if (size > kMostLineBytes) refuse_size(source_, kMostLineBytes, "for one row or text");
  const size_t wanted = std::max(kArchiveReadBytes, size);
  text.resize(size + wanted);
  const zip_int64_t count = zip_fread(&file, text.data() + size, wanted);
  if (count < 0) refuse_damaged(zip_file_strerror(&file));
  text.resize(size + count);
  // An entry may understate its size, and many sheets may name one part.
  check_size(unpacked_ += count);
  return count > 0;
}

bool Archive::visit_piece(std::string_view xml, std::string_view element, const Visitor& visit) const {
  constexpr unsigned kOptions = pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata_single;
  pugi::xml_document piece;
  const auto result = piece.load_buffer(xml.data(), xml.size(), kOptions, pugi::encoding_utf8);
  if (!result) refuse_damaged(result.description());
  for (const pugi::xml_node node : piece) {
    if (local_name(node.name()) == element && !visit(node)) return false;
  }
  return true;
}

void Archive::check_size(uint64_t bytes) const {
  const uint64_t most = std::clamp<uint64_t>(kMostPacking * bytes_.size(), kAlwaysAllowed, kNeverAllowed);
  if (bytes > most) refuse_size(source_, most, "unpacked, for a file of its size");
}

void Archive::refuse_damaged(std::string_view problem) const {
  refuse("{} is a damaged workbook ({}). Save it again, or save the data as CSV.", source_, problem);
}

}  // namespace tidegate::detail
