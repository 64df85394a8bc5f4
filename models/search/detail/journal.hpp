#pragma once

#include <tidegate/core/support/files.hpp>
#include <tidegate/models/search/detail/identity.hpp>

namespace tidegate::tuning {

inline constexpr const char* kTrialsFile = "trials.jsonl";

/// Throws InputError if the options' folder cannot take this search. It changes nothing.
void check_search_folder(const SearchOptions& options);

/// The trials that have ended, on disk as soon as they do. While it lives, no other search can use its
/// folder.
class Journal {
 public:
  /// Starts one, or resumes the folder's. Throws InputError if that is another search's, or is damaged.
  Journal(const SearchOptions& options, const Identity& identity);

  /// The outcome of this trial in an earlier run, if it has one. Throws InputError if that had other
  /// settings.
  std::optional<Trial> recall(const Trial& trial) const;
  void append(const Trial& trial);

  /// Writes the run's files together with the journal's header.
  void finish(std::vector<FileContents> run);

 private:
  /// Closes its file descriptor.
  struct Lock {
    int descriptor = -1;
    ~Lock();
  };

  void resume(const Identity& identity);

  /// The journal is kept apart from a finished run that it is to replace.
  std::filesystem::path run_folder_, folder_;
  std::string header_;
  Lock lock_;
  std::map<int, Trial> earlier_;
};

}  // namespace tidegate::tuning
