// For LD_PRELOAD. It counts the calls that change a folder, and says so when it spoils one:
// FAIL_AT=N fails the N-th as a full disk would, KILL_AT=N kills the program there, and NO_LINKS=1 acts as
// FAT.

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

long calls = 0;

long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

int fail_with(int error) {
  errno = error;
  return -1;
}

template <class... Arguments>
int change(const char* function, Arguments... arguments) {
  ++calls;
  if (calls == number_in("KILL_AT") || calls == number_in("FAIL_AT")) {
    if (write(STDERR_FILENO, "spoiled\n", 8) < 0 || calls == number_in("KILL_AT")) std::raise(SIGKILL);
    return fail_with(ENOSPC);
  }
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, function))(arguments...);
}

template <class... Arguments>
int change_link(const char* function, Arguments... arguments) {
  return number_in("NO_LINKS") != 0 ? fail_with(EPERM) : change(function, arguments...);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {
int fsync(int file) { return change("fsync", file); }
int mkdir(const char* path, mode_t mode) noexcept { return change("mkdir", path, mode); }
int rename(const char* from, const char* to) noexcept { return change("rename", from, to); }
int remove(const char* path) noexcept { return change("remove", path); }
int link(const char* from, const char* to) noexcept { return change_link("link", from, to); }
int symlink(const char* from, const char* to) noexcept { return change_link("symlink", from, to); }
}
#pragma GCC visibility pop
