// Replaces several files of a folder in one step.
//
// Renaming the folder itself would not do: it may hold other files, or be a mount point or the working
// directory. So each file becomes a link to .replacing/current/NAME, where `current` is a link to a folder of
// the old files. One rename turns it to the new ones, and then the links give way to the files again.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tidegate/core/support/detail/writing.hpp>
#include <tidegate/core/support/files.hpp>

namespace tidegate {
namespace {

namespace fs = std::filesystem;

constexpr const char *kWork = ".replacing", *kCurrent = "current", *kOld = "old", *kNew = "new";

fs::path link_for(const fs::path& file) { return fs::path(kWork) / kCurrent / file.filename(); }

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  return {fs::directory_iterator(folder), {}};
}

/// Makes the folder if need be, and waits for any other writer. Returns the descriptor that holds the lock.
int lock_folder(const fs::path& folder) {
  while (true) {
    if (mkdir(folder.c_str(), ACCESSPERMS) != 0 && errno != EEXIST)
      throw std::system_error(errno, std::generic_category());
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT) continue;
    if (descriptor < 0) throw std::system_error(errno, std::generic_category());
    // Some network file systems have no locks, which is no reason to refuse.
    TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX));
    // The writer before removes the folder when it is done.
    struct stat held{}, named{};
    if (fstat(descriptor, &held) == 0 && stat(folder.c_str(), &named) == 0 && held.st_ino == named.st_ino) {
      return descriptor;
    }
    close(descriptor);
  }
}

class Swap {
 public:
  explicit Swap(const fs::path& folder) : folder_(folder), work_(folder / kWork), lock_(lock_folder(work_)) {}
  Swap(const Swap&) = delete;
  Swap& operator=(const Swap&) = delete;

  ~Swap() {
    try {
      settle();
      fs::remove(work_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): links read as well as files.
    }
    close(lock_);
  }

  void replace(const std::vector<FileContents>& files, std::vector<fs::path> affected) const {
    settle();
    for (const char* side : {kOld, kNew}) fs::create_directory(work_ / side);
    for (const FileContents& file : files) {
      detail::write_successor(work_ / kNew / file.path.filename(), file.bytes, file.path);
      affected.push_back(file.path);
    }
    if (!has_links()) return move_in_one_by_one(affected);
    for (const fs::path& file : affected) {
      if (fs::exists(file)) keep_as_old(file);
      turn(file, link_for(file));
    }
    turn(work_ / kCurrent, kNew);
  }

 private:
  /// Puts whatever the links show in their place. This also ends the work of a writer that was killed.
  void settle() const {
    for (const fs::directory_entry& entry : entries_of(folder_)) {
      if (!entry.is_symlink() || fs::read_symlink(entry) != link_for(entry)) continue;
      move_or_remove(folder_ / link_for(entry), entry);
    }
    for (const fs::directory_entry& entry : entries_of(work_)) fs::remove_all(entry);
  }

  /// Makes the first link. FAT and some network file systems have none.
  bool has_links() const {
    std::error_code error;
    fs::create_symlink(kOld, work_ / kCurrent, error);
    for (const int unsupported : {EPERM, EACCES, EOPNOTSUPP, ENOSYS}) {
      if (error.value() == unsupported) return false;
    }
    return error ? throw std::system_error(error) : true;
  }

  void move_in_one_by_one(const std::vector<fs::path>& files) const {
    for (const fs::path& file : files) move_or_remove(work_ / kNew / file.filename(), file);
  }

  void keep_as_old(const fs::path& file) const {
    const fs::path kept = work_ / kOld / file.filename();
    std::error_code no_hard_link;
    fs::create_hard_link(fs::canonical(file), kept, no_hard_link);
    if (no_hard_link) fs::copy_file(file, kept);
  }

  void turn(const fs::path& link, const fs::path& to) const {
    fs::create_symlink(to, work_ / "link");
    fs::rename(work_ / "link", link);
  }

  static void move_or_remove(const fs::path& from, const fs::path& to) {
    fs::exists(from) ? fs::rename(from, to) : static_cast<void>(fs::remove(to));
  }

  fs::path folder_, work_;
  int lock_;
};

}  // namespace

void write_files(const std::vector<FileContents>& files, const std::vector<fs::path>& obsolete) {
  const fs::path folder = files.at(0).path.parent_path();
  for (const FileContents& file : files) {
    if (file.path.parent_path() != folder)
      throw std::invalid_argument(file.path.string() + " is not in the folder of the other files");
  }
  const fs::path named = folder.empty() ? "." : folder;
  detail::writing(named, [&] { Swap(named).replace(files, obsolete); });
}

}  // namespace tidegate
