#include <tidegate/tools/commands.hpp>

int main(int count, char** arguments) {
  std::vector<std::string> words(arguments, arguments + count);
  words[0] = "fit";
  return tidegate::tools::run_command_line(words);
}
