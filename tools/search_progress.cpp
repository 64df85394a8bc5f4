#include <tidegate/tools/search_progress.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <utility>

#include <tidegate/tools/console.hpp>

namespace tidegate::tools {
namespace {

std::atomic<bool> interrupted;

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
}

std::string status_text(const SearchProgress& progress) {
  std::string text =
      fmt::format("{:>{}}/{}", progress.done, fmt::formatted_size("{}", progress.total), progress.total);
  if (progress.best != nullptr) text += fmt::format("  best {:<#8.5g}", progress.best->fitness);
  if (!std::isnan(progress.seconds_left))
    text += fmt::format("  {:>6} left", duration_text(progress.seconds_left));
  return text;
}

}  // namespace

std::string duration_text(double seconds) {
  const long minutes = std::lround(seconds / 60);
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  return minutes < 100 ? fmt::format("{} min", minutes)
                       : fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
}

SearchProgressPrinter::SearchProgressPrinter(const SearchOptions& options, bool quiet)
    : options_(options), quiet_(quiet), on_terminal_(isatty(STDERR_FILENO) == 1), training_(quiet) {}

SearchObserver SearchProgressPrinter::observer() {
  const auto on_progress = [this](const SearchProgress& progress) {
    if (!std::exchange(has_started_, true)) {
      handle_interrupts([](int) {
        interrupted = true;
        handle_interrupts(SIG_DFL);
      });
      if (!quiet_) print_start(progress);
    }
    if (!quiet_) print(progress);
    return !interrupted;
  };
  return {on_progress, training_observer("The winner"), training_observer("The untuned model"),
          [this](const std::vector<std::string>& notes) { print_notes(notes); }};
}

FitObserver SearchProgressPrinter::training_observer(const char* heading) {
  FitObserver observer = training_.observer();
  observer.before_training = [this, heading, print = observer.before_training](const Trained& untrained) {
    handle_interrupts(SIG_DFL);
    if (!quiet_) {
      tell("{}\n{}: first to find its epochs, then again with the validation part\n",
           on_terminal_ ? kClearLine : "", heading);
    }
    print(untrained);
  };
  return observer;
}

void SearchProgressPrinter::print_start(const SearchProgress& progress) const {
  tell("{} trials on {} worker{}, with a journal in {}\n", progress.total, progress.workers,
       progress.workers == 1 ? "" : "s", options_.out.string());
  for (const Dimension& dimension : options_.space) tell("  {:<22} {}\n", dimension.key, dimension.range());
  if (const int resumed = progress.done - (progress.latest != nullptr ? 1 : 0); resumed > 0)
    tell("Resuming after {} trials\n", resumed);
}

void SearchProgressPrinter::print(const SearchProgress& progress) const {
  std::string text = on_terminal_ ? kClearLine : "";
  if (const Trial* trial = progress.latest) {
    text += fmt::format("trial {:>3}  {:<#8.5g} {:<8} {:>4} epochs  {}{}\n", trial->number, trial->fitness,
                        trial == progress.best ? "best" : status_name(trial->status), trial->epochs,
                        describe(trial->params),
                        on_terminal_ ? "" : fmt::format("  [{}]", status_text(progress)));
  }
  tell("{}{}", text, on_terminal_ ? status_text(progress) : "");
}

}  // namespace tidegate::tools
