#include <tidegate/tools/progress.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <utility>

#include <tidegate/tools/console.hpp>

namespace tidegate::tools {
namespace {

std::atomic<bool> training_interrupted;

}  // namespace

Progress::Progress(bool quiet) : quiet_(quiet), draws_bar_(!quiet && isatty(STDERR_FILENO) == 1) {}

FitObserver Progress::observer() {
  FitObserver observer;
  observer.before_training = [this](const Trained& untrained) { print_start(untrained); };
  observer.after_step = [this](int epoch, int most_epochs, double done) {
    draw_bar(epoch, most_epochs, done);
    return !training_interrupted;
  };
  observer.after_epoch = [this](const TrainingLog& log) {
    print_epoch(log);
    return !training_interrupted;
  };
  return observer;
}

FitObserver Progress::stoppable_observer() {
  FitObserver stoppable = observer();
  stoppable.before_training = [this](const Trained& untrained) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { training_interrupted = true; });
    print_start(untrained);
  };
  return stoppable;
}

void Progress::print_notes(const std::vector<std::string>& notes) {
  if (draws_bar_) tell("{}", kClearLine);
  for (const std::string& note : notes) {
    if (printed_notes_.insert(note).second) tell("note: {}\n", note);
  }
}

void Progress::print_start(const Trained& untrained) {
  print_notes(untrained.notes);
  if (quiet_) return;
  const Settings& settings = untrained.model.settings();
  if (!std::exchange(printed_split_, true)) {
    tell("{:<11}{}\n", "inputs", describe_inputs(untrained.model.schema()));
    for (const auto& [name, start, end, windows] : untrained.parts) {
      if (windows > 0) tell("{:<11}{} to {}, {} windows\n", name, start, end, windows);
    }
  }
  tell("{:<11}{} steps in, {} out, {} trained parameters, on {}\n", settings.model.name + " ",
       settings.lookback, settings.horizon, untrained.model.parameters().trainable_count(),
       untrained.kernels);
}

void Progress::draw_bar(int epoch, int most_epochs, double done) {
  constexpr int kWidth = 30;
  if (!draws_bar_ || since_bar_.seconds() < 0.1) return;
  since_bar_ = {};
  tell("{}{} [{:<{}}] {:3.0f}%", kClearLine,
       epoch > 0 ? fmt::format("epoch {:>3}/{}", epoch, most_epochs) : "candidates",
       std::string(static_cast<size_t>(done * kWidth), '#'), kWidth, 100 * done);
}

void Progress::print_epoch(const TrainingLog& log) {
  if (quiet_) return;
  const Epoch& epoch = log.epochs.back();
  // Training on all rows has nothing to validate on.
  const bool validated = !std::isnan(epoch.validation_loss);
  tell("{}epoch {:>3}  loss {:<9.5g} {:<20} {:6.1f} s{}\n", draws_bar_ ? kClearLine : "", log.epochs.size(),
       epoch.train_loss, validated ? fmt::format("validation {:.5g}", epoch.validation_loss) : "",
       log.seconds, validated && log.best_epoch == std::ssize(log.epochs) ? "  best" : "");
}

}  // namespace tidegate::tools
