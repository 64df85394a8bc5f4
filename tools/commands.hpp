#pragma once

#include <tidegate/interop/http/server.hpp>
#include <tidegate/models/settings/settings.hpp>

namespace tidegate::tools {

/// What `fit`, `compare` and `search` have in common.
struct Task {
  std::string data, config;
  /// From flags and --set, in the order given.
  std::vector<Assignment> assignments;
  bool quiet = false;
};

/// Those of the config file, then those of the flags.
std::vector<Assignment> assignments_of(const Task& task);
/// A folder under runs/ that does not exist yet.
std::filesystem::path new_run_folder(const std::filesystem::path& data);

struct FitCommand {
  Task task;
  std::string out;
  bool force = false;
};

struct CompareCommand {
  Task task;
  std::vector<std::string> models;
  int seeds = 1;
  std::string out;
};

struct PredictCommand {
  std::string model, data, out, attention;
  /// How to read this file, where that differs from the training data, and where to compute.
  std::vector<Assignment> assignments;
};

struct BacktestCommand {
  std::string model, data, out, from;
  int stride = 1, refit_every = 0;
  bool quiet = false;
  std::vector<Assignment> assignments;
};

struct InspectCommand {
  std::string path, target;
  /// How to read a file of data.
  std::vector<Assignment> assignments;
  bool json = false;
};

struct ExportCommand {
  std::string model, onnx;
  bool scaled = false;
};

struct ServeCommand {
  std::string model;
  http::ServerOptions server;
  /// How to read requests, and where to compute.
  std::vector<Assignment> assignments;
};

void run(const InspectCommand& command);
void run(const BacktestCommand& command);
void run(const FitCommand& command);
void run(const CompareCommand& command);
void run(const PredictCommand& command);
void run(const ExportCommand& command);
void run(const ServeCommand& command);
void list_settings();

/// Parses the arguments after the program's name, runs the command, and returns the exit status.
int run_command_line(std::vector<std::string> arguments);

}  // namespace tidegate::tools
