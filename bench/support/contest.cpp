#include <tidegate/bench/support/contest.hpp>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <set>

#include <tidegate/bench/support/command_line.hpp>
#include <tidegate/bench/support/stopwatch.hpp>
#include <tidegate/bench/support/table.hpp>

namespace tidegate::bench {
namespace {

constexpr int kRepetitions = 3;
constexpr double kTooSlowToRepeat = 1;  // seconds
constexpr double kOutputTolerance = 2e-5, kGradientTolerance = 1e-4;

double largest_error(const Results& actual, const Results& expected) {
  double largest = 0;
  for (size_t array = 0; array < actual.size(); ++array) {
    if (actual[array].size() != expected.at(array).size()) return INFINITY;
    double difference = 0, scale = 1e-30;
    for (size_t i = 0; i < actual[array].size(); ++i) {
      if (std::isnan(actual[array][i])) return INFINITY;
      difference = std::max(difference, std::abs(actual[array][i] - expected[array][i]));
      scale = std::max(scale, std::abs(expected[array][i]));
    }
    largest = std::max(largest, difference / scale);
  }
  return largest;
}

/// Times one row after another. Google Benchmark enters a row many times, so the latest set-up is kept.
class Timekeeper {
 public:
  Timekeeper(const Contest& contest, int threads) : contest_(contest), threads_(threads) {}

  void time(benchmark::State& state, Row& row, int threads) {
    if (current_ != &row) start(row, threads);
    if (!attempt_.run) return state.SkipWithError("not supported");
    if (row.shortened) return state.SkipWithError("too slow to repeat");
    for ([[maybe_unused]] const auto iteration : state) row.seconds.push_back(seconds_of(attempt_.run));
    state.counters["flops"] = {contest_.flops(row.task), benchmark::Counter::kIsIterationInvariantRate};
    state.counters["error"] = row.error;
  }

 private:
  /// The first run warms up, and is checked.
  void start(Row& row, int threads) {
    current_ = &row;
    attempt_ = {};
    const Results& expected = oracle_results(row.task.sizes);
    attempt_ = row.contender->prepare(row.task, threads);
    if (!attempt_.run) return;
    const double seconds = seconds_of(attempt_.run);
    row.threads = attempt_.threads;
    row.error = largest_error(attempt_.results(), expected);
    row.accurate = row.error < (row.task.pass == Pass::training ? kGradientTolerance : kOutputTolerance);
    // A cold run would be unfair to the peer that every speed-up is measured against.
    row.shortened = seconds > kTooSlowToRepeat && !row.contender->name.starts_with(contest_.peer);
    if (row.shortened) row.seconds.push_back(seconds);
  }

  /// The results of training start with those of inference, so one run serves both.
  const Results& oracle_results(const std::vector<Index>& sizes) {
    if (sizes != oracle_sizes_) {
      const Attempt oracle = contest_.oracle.prepare({sizes, Pass::training}, threads_);
      oracle.run();
      oracle_results_ = oracle.results();
      oracle_sizes_ = sizes;
    }
    return oracle_results_;
  }

  const Contest& contest_;
  int threads_;
  const Row* current_ = nullptr;
  Attempt attempt_;
  std::vector<Index> oracle_sizes_;
  Results oracle_results_;
};

/// One line on stderr per benchmark, which leaves stdout to the table.
class ProgressReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }
  void ReportRuns(const std::vector<Run>& runs) override {
    if (runs.front().run_type == Run::RT_Iteration)
      fmt::print(stderr, "{}\n", runs.front().run_name.function_name);
  }
};

/// A row for each task, contender and number of threads offered.
std::vector<Row> plan_rows(const Contest& contest, const ContestOptions& options) {
  std::vector<Row> rows;
  for (const std::vector<Index>& sizes : options.sizes) {
    for (const Pass pass : {Pass::inference, Pass::training}) {
      for (const Contender& contender : contest.contenders) {
        for (const int threads :
             std::set{contender.also_on_one_thread ? 1 : options.threads, options.threads}) {
          rows.push_back({{sizes, pass}, &contender, threads});
        }
      }
    }
  }
  return rows;
}

}  // namespace

int run_contest(const Contest& contest, int argc, char** argv) {
  // Google Benchmark would answer --help with its own flags alone.
  if (std::none_of(argv, argv + argc, [](std::string_view word) { return word == "--help"; })) {
    benchmark::Initialize(&argc, argv);
  }
  const auto parsed = parse_command_line(contest, argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  const auto& options = std::get<ContestOptions>(parsed);

  std::vector<Row> rows = plan_rows(contest, options);
  Timekeeper timekeeper(contest, options.threads);
  for (Row& row : rows) {
    const std::string name = fmt::format("{}/{}/{}/threads:{}", fmt::join(row.task.sizes, ","),
                                         name_of(row.task.pass), row.contender->name, row.threads);
    const auto time = [&, threads = row.threads](benchmark::State& state) {
      timekeeper.time(state, row, threads);
    };
    benchmark::RegisterBenchmark(name.c_str(), time)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond)
        ->MinTime(options.seconds / kRepetitions)
        ->Repetitions(kRepetitions);
  }
  ProgressReporter progress;
  if (benchmark::RunSpecifiedBenchmarks(&progress) == 0) return 2;
  print_table(contest, rows);
  return std::ranges::all_of(rows, &Row::accurate) ? 0 : 1;
}

}  // namespace tidegate::bench
