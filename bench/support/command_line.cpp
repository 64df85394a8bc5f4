#include <tidegate/bench/support/command_line.hpp>

#include <fmt/format.h>
#include <omp.h>

#include <CLI/CLI.hpp>

namespace tidegate::bench {

std::variant<ContestOptions, int> parse_command_line(const Contest& contest, int argc, char** argv) {
  const std::string axes = fmt::to_string(fmt::join(contest.axes, ","));
  ContestOptions options{.threads = omp_get_max_threads()};
  bool awkward = false;

  CLI::App app(contest.title);
  app.footer("Google Benchmark's flags work too, such as --benchmark_filter=REGEX and --benchmark_out=FILE.");
  const auto add_shape = [&](const std::string& text) {
    std::vector<Index>& sizes = options.sizes.emplace_back();
    for (const std::string& part : CLI::detail::split(text, ',')) {
      if (!CLI::detail::lexical_cast(part, sizes.emplace_back())) sizes.back() = 0;
    }
    if (sizes.size() != contest.axes.size() || std::ranges::min(sizes) < 1) {
      throw CLI::ValidationError(fmt::format("expected positive {}, got '{}'", axes, text));
    }
  };
  app.add_option("--shape", "Time this shape instead of the usual ones; may be repeated")
      ->type_name(axes)
      ->take_all()
      ->each(add_shape);
  app.add_flag("--awkward", awkward, "Time shapes that fit no vector width instead of the usual ones");
  app.add_option("--threads", options.threads, "CPU threads")
      ->check(CLI::Range(1, 4096))
      ->capture_default_str();
  app.add_option("--seconds", options.seconds, "Time spent on each row")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (awkward) std::ranges::copy(contest.awkward_sizes, std::back_inserter(options.sizes));
  if (options.sizes.empty()) options.sizes = contest.usual_sizes;
  return options;
}

}  // namespace tidegate::bench
