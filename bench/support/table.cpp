#include <tidegate/bench/support/table.hpp>

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <optional>

#include <tidegate/bench/support/stopwatch.hpp>

namespace tidegate::bench {
namespace {

class Table {
 public:
  Table(const Contest& contest, const std::vector<Row>& rows)
      : contest_(contest), baseline_(contest.contenders.front().name) {
    for (const Row& row : rows) {
      if (row.seconds.empty()) continue;
      const auto rival = find(row.task, row.contender->name);
      if (rival == best_.end()) {
        best_.push_back(&row);
      } else if (median(row.seconds) < median((*rival)->seconds)) {
        best_[rival - best_.begin()] = &row;
      }
    }
  }

  void print_rows() {
    static constexpr auto kColumns = "  {:<16}{:>8}{:>12}{:>10}{:>9}{:>14}{:>12}{:>10}{}\n";
    fmt::print("\n{} ({})\n\n", contest_.title, fmt::join(contest_.axes, ", "));
    fmt::print(kColumns, "", "threads", "ms", "GFLOP/s", "of peak", "vs " + baseline_, "vs " + contest_.peer,
               "error", "");
    const Task* task = nullptr;
    for (const Row* row : best_) {
      if (task == nullptr || *task != row->task) {
        task = &row->task;
        fmt::print("{}: {}\n", fmt::join(task->sizes, ", "), name_of(task->pass));
      }
      const double seconds = median(row->seconds), gflops = contest_.flops(*task) / seconds * 1e-9;
      fmt::print(kColumns, row->contender->name, row->threads, fmt::format("{:.3f}", seconds * 1e3),
                 fmt::format("{:.1f}", gflops), fmt::format("{:.0f}%", 100 * gflops / peak(*row)),
                 ratio_text(speed_up(*row, baseline_)), ratio_text(speed_up(*row, contest_.peer)),
                 fmt::format("{:.1e}", row->error),
                 fmt::format("{}{}", row->shortened ? "  timed once" : "", row->accurate ? "" : "  WRONG"));
    }
    fmt::print("\n");
    for (const auto& [device, gflops] : peaks_) {
      fmt::print("Multiply-add peak ({}): {:.0f} GFLOP/s\n", device, gflops);
    }
  }

  void print_means(const std::string& other) const {
    static constexpr auto kColumns = "  {:<16}{:>12}{:>18}{:>10}{:>10}\n";
    fmt::print("\nGeometric mean of the speed-ups over {}\n", other);
    fmt::print(kColumns, "", name_of(Pass::inference), name_of(Pass::training), "both", "lowest");
    for (const Contender& contender : contest_.contenders) {
      std::map<Pass, std::vector<double>> by_pass;
      std::vector<double> all;
      for (const Row* row : best_) {
        const auto ratio = speed_up(*row, other);
        if (row->contender != &contender || contender.name == other || !ratio) continue;
        by_pass[row->task.pass].push_back(*ratio);
        all.push_back(*ratio);
      }
      if (all.empty()) continue;
      fmt::print(kColumns, contender.name, ratio_text(geometric_mean(by_pass[Pass::inference])),
                 ratio_text(geometric_mean(by_pass[Pass::training])), ratio_text(geometric_mean(all)),
                 ratio_text(std::ranges::min(all)));
    }
  }

  bool has(const std::string& name) const {
    return std::ranges::any_of(best_, [&](const Row* row) { return row->contender->name.starts_with(name); });
  }

 private:
  std::vector<const Row*>::const_iterator find(const Task& task, const std::string& name) const {
    return std::ranges::find_if(
        best_, [&](const Row* row) { return row->task == task && row->contender->name == name; });
  }

  std::optional<double> speed_up(const Row& row, const std::string& other) const {
    std::vector<double> seconds;
    for (const Row* rival : best_) {
      if (rival->task == row.task && rival->contender->name.starts_with(other)) {
        seconds.push_back(median(rival->seconds));
      }
    }
    if (seconds.empty()) return std::nullopt;
    return std::ranges::min(seconds) / median(row.seconds);
  }

  double peak(const Row& row) {
    const Device& device = row.contender->device;
    double& gflops =
        peaks_[fmt::format("{}, {} thread{}", device.name, row.threads, row.threads == 1 ? "" : "s")];
    if (gflops == 0) gflops = device.peak_gflops(row.threads);
    return gflops;
  }

  static std::optional<double> geometric_mean(const std::vector<double>& ratios) {
    if (ratios.empty()) return std::nullopt;
    double log_sum = 0;
    for (const double ratio : ratios) log_sum += std::log(ratio);
    return std::exp(log_sum / std::ssize(ratios));
  }

  static std::string ratio_text(std::optional<double> ratio) {
    return ratio ? fmt::format("{:.2f}x", *ratio) : "-";
  }

  const Contest& contest_;
  std::string baseline_;
  std::vector<const Row*> best_;
  std::map<std::string, double> peaks_;
};

}  // namespace

void print_table(const Contest& contest, const std::vector<Row>& rows) {
  Table table(contest, rows);
  table.print_rows();
  const std::string& other = table.has(contest.peer) ? contest.peer : contest.contenders.front().name;
  if (table.has(other)) table.print_means(other);
  if (!table.has(contest.peer)) fmt::print("\n{} was not timed.\n", contest.peer);
}

}  // namespace tidegate::bench
