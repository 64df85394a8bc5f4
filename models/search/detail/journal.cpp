#include <tidegate/models/search/detail/journal.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/size_limits.hpp>
#include <tidegate/models/search/detail/records.hpp>
#include <tidegate/models/storage/run_folder.hpp>

namespace tidegate::tuning {
namespace {

namespace fs = std::filesystem;

/// Raise it when the lines change, or the rules that decide a trial.
constexpr int kVersion = 1;
constexpr const char *kHeaderFile = "search.json", *kApart = "unfinished";

bool holds_journal(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / kHeaderFile, unreadable) || fs::exists(folder / kTrialsFile, unreadable);
}

bool is_resumed(const SearchOptions& options) {
  return options.resume && (holds_journal(options.out) || holds_journal(options.out / kApart));
}

}  // namespace

void check_search_folder(const SearchOptions& options) {
  if (options.out.empty()) {
    if (options.resume) throw InputError("--resume needs --out, the folder of the search to go on with.");
    return;
  }
  if (!options.force && !options.resume && holds_journal(options.out)) {
    throw InputError(fmt::format(
        "{} already holds a search. Go on with --resume, replace it with --force, or choose another --out.",
        options.out.string()));
  }
  check_run_folder(options.out, options.force || is_resumed(options));
}

Journal::Lock::~Lock() {
  if (descriptor >= 0) close(descriptor);
}

Journal::Journal(const SearchOptions& options, const Identity& identity)
    : run_folder_(options.out), header_(header_text({kVersion, identity})) {
  fs::create_directories(run_folder_);
  lock_.descriptor = open(run_folder_.c_str(), O_RDONLY | O_CLOEXEC);
  // Some network file systems have no locks, which is no reason to refuse.
  if (flock(lock_.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("Another search is running in {}. Wait for it, or choose another --out.",
                                 run_folder_.string()));
  }
  const bool resumed = is_resumed(options);
  const bool apart = resumed ? holds_journal(run_folder_ / kApart) : fs::exists(run_folder_ / kModelFile);
  folder_ = apart ? run_folder_ / kApart : run_folder_;
  if (resumed) {
    resume(identity);
    return;
  }
  fs::create_directories(folder_);
  // In this order, no kill leaves old trials under a new header.
  fs::remove(folder_ / kTrialsFile);
  write_files({{folder_ / kHeaderFile, header_}, {folder_ / kTrialsFile, ""}});
}

void Journal::resume(const Identity& identity) {
  const auto refuse = [&](const std::string& why) {
    throw InputError(
        fmt::format("Cannot resume {}: {}. Choose another --out, or start afresh with --force alone.",
                    run_folder_.string(), why));
  };
  const fs::path header_file = folder_ / kHeaderFile, trials_file = folder_ / kTrialsFile;
  for (const fs::path& file : {header_file, trials_file})
    check_file_size(file, kMostJournalBytes, "a journal");
  const JournalHeader header =
      parse_header(fs::exists(header_file) ? read_file(header_file) : "").value_or(JournalHeader{});
  if (header.version == 0) refuse(fmt::format("its {} is missing or damaged", kHeaderFile));
  if (header.version != kVersion)
    refuse(fmt::format("its journal has version {}, and this tidegate reads {}", header.version, kVersion));
  if (const std::string difference = first_difference(as_stored(identity), header.identity);
      !difference.empty())
    refuse(difference + " as in that search");
  if (!fs::exists(trials_file)) return;

  // A kill or a full disk may have cut the last line.
  std::string text = read_file(trials_file);
  text.resize(text.rfind('\n') + 1);
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (const std::optional<Trial> trial = parse_trial_line(line)) {
      earlier_.emplace(trial->number, *trial);
    } else {
      throw InputError(fmt::format("{}, line {}: this is no trial. Delete the line, and it is trained again.",
                                   trials_file.string(), number));
    }
  }
  fs::resize_file(trials_file, text.size());
}

std::optional<Trial> Journal::recall(const Trial& trial) const {
  const auto found = earlier_.find(trial.number);
  if (found == earlier_.end()) return std::nullopt;
  if (!have_same_params(trial, found->second)) {
    throw InputError(
        fmt::format("{}: trial {} does not follow from those before it. Delete it and the later ones to go "
                    "on from there.",
                    (folder_ / kTrialsFile).string(), trial.number));
  }
  Trial recalled = found->second;
  recalled.params = trial.params;
  return recalled;
}

void Journal::append(const Trial& trial) {
  const fs::path file = folder_ / kTrialsFile;
  std::ofstream stream(file, std::ios::app | std::ios::binary);
  if (!(stream << trial_line(trial)).flush())
    throw std::system_error(errno, std::generic_category(), "Cannot write " + file.string());
}

void Journal::finish(std::vector<FileContents> run) {
  run.push_back({run_folder_ / kHeaderFile, header_});
  write_files(run);
  if (folder_ == run_folder_) return;
  std::error_code not_empty;
  for (const fs::path& path : {folder_ / kTrialsFile, folder_ / kHeaderFile, folder_})
    fs::remove(path, not_empty);
}

}  // namespace tidegate::tuning
