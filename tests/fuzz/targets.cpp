#include <tidegate/tests/fuzz/targets.hpp>

#include <tidegate/core/support/files.hpp>

namespace tidegate::fuzzing {
namespace {

constexpr std::string_view kMark = "\n@@";

}  // namespace

Sections split_sections(std::string_view bytes) {
  Sections sections;
  for (std::string name;;) {
    const size_t mark = bytes.find(kMark);
    sections[name] = bytes.substr(0, mark);
    const size_t name_end = mark == std::string_view::npos ? mark : bytes.find('\n', mark + 1);
    if (name_end == std::string_view::npos) return sections;
    name = bytes.substr(0, name_end).substr(mark + kMark.size());
    bytes.remove_prefix(name_end + 1);
  }
}

std::string join_sections(const Sections& sections) {
  std::string bytes;
  for (const auto& [name, text] : sections) {
    if (!name.empty()) bytes.append(kMark).append(name).append("\n");
    bytes += text;
  }
  return bytes;
}

Seeds Target::seeds() const {
  Seeds all = make_seeds != nullptr ? make_seeds() : Seeds();
  std::error_code absent;
  for (const auto& file :
       std::filesystem::directory_iterator(TIDEGATE_SOURCE_DIR "/tests/fuzz/seeds/" + name, absent))
    all[file.path().filename()] = read_file(file.path());
  return all;
}

const std::vector<Target>& targets() {
  static const std::vector<Target> all{{"table", run_table},
                                       {"dates", run_dates},
                                       {"workbook", run_workbook},
                                       {"settings", run_settings},
                                       {"model", run_model, model_seeds},
                                       {"journal", run_journal, journal_seeds},
                                       {"request", run_request}};
  return all;
}

}  // namespace tidegate::fuzzing
