#include <tidegate/tools/progress.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <utility>

namespace tidegate::tools {
namespace {

constexpr const char* kClearLine = "\r\033[K";
std::atomic<bool> interrupted;

void print_part(const char* name, const SplitPart& part) {
  if (part.windows > 0)
    fmt::print(stderr, "{:<11}{} to {}, {} windows\n", name, part.start, part.end, part.windows);
}

}  // namespace

Progress::Progress(bool quiet) : quiet_(quiet), draws_bar_(!quiet && isatty(STDERR_FILENO) == 1) {}

FitObserver Progress::observer() {
  FitObserver observer;
  observer.before_training = [this](const Trained& untrained) { print_start(untrained); };
  observer.after_step = [this](int epoch, int most_epochs, double done) {
    draw_bar(epoch, most_epochs, done);
    return !interrupted;
  };
  observer.after_epoch = [this](const TrainingLog& log) {
    print_epoch(log);
    return !interrupted;
  };
  return observer;
}

FitObserver Progress::stoppable_observer() {
  FitObserver stoppable = observer();
  stoppable.before_training = [this](const Trained& untrained) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = true; });
    print_start(untrained);
  };
  return stoppable;
}

void Progress::print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    if (printed_notes_.insert(note).second) fmt::print(stderr, "note: {}\n", note);
  }
}

void Progress::print_start(const Trained& untrained) {
  print_notes(untrained.notes);
  if (quiet_) return;
  const Settings& settings = untrained.model.settings();
  if (!std::exchange(printed_split_, true)) {
    std::vector<std::string> inputs;
    for (const InputColumn& column : untrained.model.schema().columns) {
      if (column.kind != InputColumn::Kind::calendar) inputs.push_back(column.name);
    }
    const bool has_calendar = untrained.model.schema().count(InputColumn::Kind::calendar) > 0;
    fmt::print(stderr, "{:<11}{}{}\n", "inputs", fmt::join(inputs, ", "),
               has_calendar ? ", and the calendar" : "");
    print_part("training", untrained.train_part);
    print_part("validation", untrained.validation_part);
    print_part("test", untrained.test_part);
  }
  fmt::print(stderr, "{:<11}{} steps in, {} out, {} trained parameters, on {}\n", settings.model.name + " ",
             settings.lookback, settings.horizon, untrained.model.parameters().trainable_count(),
             untrained.kernels);
}

void Progress::draw_bar(int epoch, int most_epochs, double done) {
  constexpr int kWidth = 30;
  if (!draws_bar_ || since_bar_.seconds() < 0.1) return;
  since_bar_ = {};
  fmt::print(stderr, "{}epoch {:>3}/{} [{:<{}}] {:3.0f}%", kClearLine, epoch, most_epochs,
             std::string(static_cast<size_t>(done * kWidth), '#'), kWidth, 100 * done);
}

void Progress::print_epoch(const TrainingLog& log) {
  if (quiet_) return;
  const Epoch& epoch = log.epochs.back();
  fmt::print(stderr, "{}epoch {:>3}  loss {:<9.5g} validation {:<9.5g} {:6.1f} s{}\n",
             draws_bar_ ? kClearLine : "", log.epochs.size(), epoch.train_loss, epoch.validation_loss,
             log.seconds, log.best_epoch == std::ssize(log.epochs) ? "  best" : "");
}

}  // namespace tidegate::tools
