// fuzzer TARGET CORPUS_FOLDER|FILE... [libFuzzer's flags]

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/files.hpp>
#include <tidegate/tests/fuzz/targets.hpp>

namespace {

using namespace tidegate::fuzzing;

const Target* chosen = nullptr;

constexpr std::string_view kEdges[] = {
    "0",    "1",    "2",       "-1",  "3",      "33",    "64",         "199",
    "4096", "9999", "1000000", "0.5", "1e-300", "1e308", "2147483647", "999999999999999",
    "auto", "null", ""};

/// The stretch around a place up to the nearest of `ends` on either side.
std::string_view stretch_at(std::string_view text, size_t place, const char* ends) {
  const size_t begin = text.find_last_of(ends, place) + 1;
  return text.substr(begin, text.find_first_of(ends, begin) - begin);
}

/// Changes a whole word, item or line, which leaves far more inputs well-formed than a change of bytes does.
std::string with_part_changed(std::string_view text, std::minstd_rand& random) {
  const bool is_word = random() % 3 > 0;
  const char* ends = is_word ? " \t\n,;:=\"[]{}<>" : random() % 2 == 0 ? "\n" : ",\n";
  const std::string_view old = stretch_at(text, random() % text.size(), ends);
  std::string_view fresh = stretch_at(text, random() % text.size(), ends);
  if (is_word && random() % 2 == 0) fresh = kEdges[random() % std::size(kEdges)];
  std::string changed(text);
  const size_t begin = old.data() - text.data();
  if (is_word || random() % 3 == 0) return changed.replace(begin, old.size(), fresh);
  return random() % 2 == 0 ? changed.erase(begin, old.size() + 1)
                           : changed.insert(begin, std::string(fresh) + *ends);
}

}  // namespace

extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 2 == 0) return LLVMFuzzerMutate(bytes, size, room);
  const std::string changed = with_part_changed({bytes, size}, random);
  return changed.empty() ? size : changed.copy(bytes, room);
}

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  char** words = *arguments;
  const auto target = std::ranges::find(targets(), *count > 2 ? words[1] : "", &Target::name);
  if (target == targets().end()) {
    for (const Target& each : targets()) std::cout << each.name << '\n';
    std::exit(0);
  }
  chosen = &*target;
  if (const std::filesystem::path corpus = words[2]; is_directory(corpus)) {
    for (const auto& [name, bytes] : chosen->seeds())
      std::ofstream(corpus / std::to_string(std::hash<std::string>()(name)), std::ios::binary) << bytes;
  }
  words[1] = words[0];
  ++*arguments;
  --*count;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) try {
  chosen->run(split_sections({bytes, size}));
  return 0;
} catch (const tidegate::InputError&) {
  return 0;
}
