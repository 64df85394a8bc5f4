#include <tidegate/tools/commands.hpp>

int main(int count, char** arguments) {
  return tidegate::tools::run_command_line({arguments + 1, arguments + count});
}
