#include <tidegate/tools/search_command.hpp>

#include <fmt/format.h>

#include <tidegate/core/support/settings_file.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/tools/console.hpp>
#include <tidegate/tools/modules.hpp>
#include <tidegate/tools/search_progress.hpp>
#include <tidegate/tools/tables.hpp>

namespace tidegate::tools {
namespace {

SearchOptions options_of(const SearchCommand& command) {
  SearchOptions options = command.options;
  if (!command.space.empty()) options.space = parse_space(read_settings_file(command.space), command.space);
  if (!command.time_limit.empty()) options.time_limit = parse_time_limit(command.time_limit);
  options.out = command.out;
  if (command.out.empty() && !options.resume) options.out = new_run_folder(command.task.data);
  return options;
}

void print_result(const SearchResult& result, const std::filesystem::path& folder) {
  const FitResult& winner = result.winner;
  Scoreboard::Entry untuned = result.untuned.test.model;
  untuned.name = "untuned";
  std::string text =
      fmt::format("{}\n{} It took {}.\nThe winner is trial {}: {}\n{}\n",
                  score_table(winner.test, winner.parts[2], winner.model.schema(), {untuned}),
                  winner.report.search.summary, duration_text(result.seconds), result.best.number,
                  describe(result.best.params), winner.report.search.verdict);
  if (std::ssize(result.trials) < result.planned_trials)
    text +=
        fmt::format("The same command with --out {} --resume goes on with the search.\n", folder.string());
  put_result(fmt::format("{}\nSaved the run in {}. Its report is {}\n", text, folder.string(),
                         (folder / kReportFile).string()));
}

}  // namespace

void run(const SearchCommand& command) {
  const std::unique_ptr<Cluster> cluster = mpi_cluster();
  if (cluster && cluster->rank() > 0) return serve_trials(command.task.data, *cluster);

  SearchOptions options = options_of(command);
  check_run_spares(options.out, command.task.data);
  options.cluster = cluster.get();
  const Settings settings = search_settings(assignments_of(command.task));
  validate(settings);
  SearchProgressPrinter progress(options, command.task.quiet);
  const SearchResult result =
      search(read_table(command.task.data, settings.read), settings, options, progress.observer());
  progress.print_notes(result.winner.notes);
  print_result(result, options.out);
}

}  // namespace tidegate::tools
