#pragma once

// The parsers as functions of bytes. Each returns or throws InputError; anything else is a fault.

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tidegate::fuzzing {

/// One input stands for several files and flags: a line `@@name` starts each, and what comes before the first
/// has the empty name.
using Sections = std::map<std::string, std::string>;

Sections split_sections(std::string_view bytes);
std::string join_sections(const Sections& sections);

/// Inputs by name.
using Seeds = std::map<std::string, std::string>;

struct Target {
  std::string name;
  void (*run)(Sections input);
  /// For formats that only the library can write.
  Seeds (*make_seeds)() = nullptr;

  /// Those, and the files in seeds/NAME/. The names of the ones that must be refused start with "refused".
  Seeds seeds() const;
};

const std::vector<Target>& targets();

void run_table(Sections input);
void run_dates(Sections input);
void run_workbook(Sections input);
void run_settings(Sections input);
void run_model(Sections input);
void run_journal(Sections input);
void run_request(Sections input);

Seeds model_seeds();
Seeds journal_seeds();

/// A model file with a right checksum, whatever the sections say.
std::string model_file_from(Sections sections);

}  // namespace tidegate::fuzzing
