// Each limit of docs/limits.md, with little memory to refuse in.

#include <sys/resource.h>
#include <unistd.h>

#include <tidegate/datasets/columns.hpp>
#include <tidegate/datasets/detail/grid.hpp>
#include <tidegate/datasets/detail/raw_table.hpp>
#include <tidegate/models/search/detail/journal.hpp>
#include <tidegate/models/storage/model_file.hpp>
#include <tidegate/models/storage/safetensors.hpp>
#include <tidegate/tests/fuzz/targets.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>
#include <tidegate/tests/support/zipped.hpp>

using namespace tidegate::fuzzing;

namespace {

/// While it lives, the process can take 200 MB more than it has.
class MemoryCap {
 public:
  MemoryCap() {
    getrlimit(RLIMIT_AS, &before_);
#ifndef __SANITIZE_ADDRESS__
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit cap{std::min(before_.rlim_max, pages * getpagesize() + 200'000'000), before_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &cap) == 0);
#endif
  }
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

void check_refusal(const std::string& words, const std::function<void()>& action) {
  const MemoryCap cap;
  CHECK_THAT(refusal(action), mentions(words));
}

std::string repeated(const std::string& text, size_t count) {
  std::string all = text;
  while (all.size() < count * text.size()) all += all;
  return all.substr(0, count * text.size());
}

Sections seed(const std::string& target, const std::string& name) {
  static std::map<std::string, Seeds> known;
  if (!known.contains(target)) known[target] = std::ranges::find(targets(), target, &Target::name)->seeds();
  return split_sections(known[target].at(name));
}

Sections edited(Sections input, const std::string& section, const std::string& old,
                const std::string& fresh) {
  const size_t place = input[section].find(old);
  REQUIRE(place != std::string::npos);
  input[section].replace(place, old.size(), fresh);
  return input;
}

/// A file that takes no room on the disk.
std::filesystem::path hollow_file(const ScratchFolder& folder, uint64_t megabytes,
                                  const std::string& head = "") {
  const auto path = folder.write("hollow", head);
  resize_file(path, megabytes * 1'000'000);
  return path;
}

}  // namespace

TEST_CASE("a file past its limit is refused unread") {
  const ScratchFolder folder;
  check_refusal("over 8000 MB", [&] { read_table(hollow_file(folder, 8001)); });
  check_refusal("line of over 8 MB", [&] { read_table(hollow_file(folder, 7000)); });
  check_refusal("512 MB for the file", [&] { read_table(hollow_file(folder, 513, "PK\x03\x04")); });
  check_refusal("over 4000 MB", [&] { Model::load(hollow_file(folder, 4001)); });
  std::filesystem::rename(hollow_file(folder, 1001), folder / tuning::kTrialsFile);
  check_refusal("over 1000 MB", [&] { tuning::Journal({.out = folder / "", .resume = true}, {}); });
  check_refusal("over 4 MB", [] { parse_yaml_settings(repeated("#", 4'000'001), "it"); });
}

TEST_CASE("any line end bounds a line") {
  const std::string row = repeated("x", 997) + ",1" + GENERATE("\r", "\r\n");
  const Table table = parse_table(repeated(row, 10'000));
  CHECK(table.lines.back() == 10'000);
}

TEST_CASE("a table's rows and columns are limited") {
  CHECK(parse_table(repeated(repeated("1,", 19'999) + "2\n", 2), {.time = {"none"}}).columns.size() ==
        20'000);
  for (const char* cell : {"1,", ",", "\"\","})
    check_refusal("limit of 20000 columns", [&] { parse_table(repeated(cell, 2'000'000) + "1\n"); });
  check_refusal("limit of 20000 columns",
                [] { make_table(std::vector<NamedColumn>(20'001, {"", std::vector{1.0}})); });
  check_refusal("limit of 200000000 rows", [] { detail::check_table_size("it", 200'000'001, 1); });

  const std::string header = repeated("x,", 19'999) + "x\n";
  check_refusal("limit for short rows", [&] { parse_table(header + repeated("1,2\n", 200'000)); });
}

TEST_CASE("one mistyped year makes no long grid") {
  const std::string seconds = csv("time,y", 1000, [](int row) {
    return fmt::format("{},{}", written(kMonday + row, row == 500 ? "2204-%m-%d %T" : "%F %T"), wiggle(row));
  });
  check_refusal("row 502: 2204-01-01T00:08:20 is", [&] { prepared(seconds); });
  check_refusal("limit of 110000 steps", [&] { prepared(seconds); });
}

TEST_CASE("gaps are limited over all series and columns") {
  const auto step_of = [](int row) { return row % 4 == 3 ? 90'000 : row % 4; };
  const std::string many =
      csv("t,id,y", 4000, [&](int row) { return fmt::format("{},{},1", step_of(row), row / 4); });
  check_refusal("limit of 1400000 steps", [&] { prepared(many, {.series = {"id"}}, {.time = {"t"}}); });

  const std::string wide = csv("t" + repeated(",y", 9999), 4, [&](int row) {
    return fmt::format("{}{}", step_of(row), repeated(",1", 9999));
  });
  check_refusal("limit of 5400 steps", [&] { prepared(wide, {}, {.time = {"t"}}); });
}

TEST_CASE("series, categories and a window's span are limited") {
  check_refusal("limit is 1000000",
                [] { detail::make_grid({}, std::vector<detail::SeriesGroup>(1'000'001), {}); });
  const std::string labels =
      csv("y,id", 15'000, [](int row) { return fmt::format("{},{}", wiggle(row), row); });
  check_refusal("10500 categories, and the limit is 10000",
                [&] { prepared(labels, {.categorical = {"id"}}); });
  check_refusal("limit of 20,000 years",
                [] { prepared("year,y\n2000,1\n2010,5\n2020,2\n", {}, {}, {3000}); });
  check_refusal("limit of 1e18",
                [] { prepared("t,y\n-1e15,1\n-8e14,5\n-6e14,2\n", {}, {.time = {"t"}}, {10'000}); });
}

TEST_CASE("a small workbook that would fill the memory is refused") {
  const Sections book = seed("workbook", "two-sheets");
  const auto with_rows = [&](const std::string& rows) {
    return edited(book, "x/1.xml", "<sheetData>", "<sheetData>" + rows + "</sheetData>");
  };
  const auto check_book = [](const std::string& words, const Sections& parts) {
    const std::string bytes = zipped(parts);
    check_refusal(words, [&] { parse_table(bytes); });
  };
  check_book("8 MB for one row", with_rows(repeated(" ", 18'000'000)));
  check_book("MB unpacked", with_rows(repeated(" ", 65'000'000)));
  check_book("MB unpacked", with_rows("<row>" + repeated("<c><v>1</v></c>", 4000) + "</row>" +
                                      repeated("<row><c><v>1</v></c></row>", 4000)));
  // Choosing among sheets reads their cells too.
  const Sections one_text = with_rows("<row>" + repeated("<c t='s'><v>0</v></c>", 100'000) + "</row>");
  check_book("MB unpacked", edited(one_text, "x/t.xml", "date", repeated("x!", 500'000)));
  check_book("a sheet has no part", edited(book, "x/_rels/w.xml.rels", "1.xml", repeated("a/", 2'000'000)));
}

TEST_CASE("XML's depth and entities cost nothing") {
  Sections book = edited(seed("workbook", "kinds"), "x/t.xml", "<si>",
                         "<si>" + repeated("<a>", 500'000) + repeated("</a>", 500'000));
  book = edited(book, "x/t.xml", "<sst>", "<!DOCTYPE sst [<!ENTITY a '&a;&a;'>]><sst>");
  const std::string bytes = zipped(edited(book, "x/t.xml", "&amp;", "&a;"));
  const MemoryCap cap;
  CHECK(names_of(parse_table(bytes).columns).starts_with("date time y&a;"));
}

TEST_CASE("YAML's nesting and aliases are limited") {
  const auto check_yaml = [](const std::string& words, const std::string& yaml) {
    check_refusal(words, [&] { make_settings(parse_yaml_settings(yaml, "it")); });
  };
  check_yaml("limit of 64 levels", repeated("[", 3'000'000));
  check_yaml("limit of 3 levels", repeated("- ", 100'000));
  check_yaml("limit of 3 levels", "a: {b: {c: {d: 1}}}");
  check_yaml("limit of 1000", fmt::format("a: &a {{{}}}\nb: &b {{{}}}\n{}", repeated("k: 1,", 900),
                                          repeated("k: *a,", 900), repeated("k: *b\n", 900)));
  check_yaml("limit of 4 MB",
             fmt::format("a: &a {}\nb: [{}]", repeated("x", 100'000), repeated("*a,", 10'000)));
  check_yaml("xx...'", "? " + repeated("x", 100'000) + "\n: 1");
}

TEST_CASE("JSON's nesting is limited wherever it is read") {
  const std::string deep = repeated("[", 2'000'000) + repeated("]", 2'000'000);
  for (const char* section : {"schema", "calibration", "members"}) {
    Sections model = seed("model", "model=auto candidates=naive,ridge,gru");
    model[section] = deep;
    check_refusal("limit of 64 levels", [&] { run_model(model); });
  }
  const Sections header = edited(seed("model", "model=naive"), "tensors", "}", ",\"w\":" + deep + "}");
  check_refusal("limit of 64 levels", [&] { run_model(header); });
  // Its thread and model are made first.
  run_request(seed("request", "json"));
  check_refusal("limit of 64 levels", [&] { run_request({{"", deep}}); });
}

TEST_CASE("a journal's records are those that a search can have written") {
  const Sections journal = seed("journal", "finished");
  const std::string deep = repeated("[", 500'000) + repeated("]", 500'000);
  const std::vector<std::pair<std::string, std::string>> lines{
      {"\"params\":{", "\"params\":{\"a\":" + deep + ","},
      {"\"params\":{", "\"params\":{" + repeated("\"a\":1,", 21'000)},
      {"\"curve\":", "\"curve\":[],\"was\":"},
      {"\"fitness\":", "\"fitness\":null,\"was\":"},
      {"\"trial\":", "\"trial\":1e99,\"was\":"}};
  for (const auto& edit : lines)
    check_refusal("line 1: this is no trial",
                  [&] { run_journal(edited(journal, "", edit.first, edit.second)); });
  check_refusal("damaged", [&] { run_journal(edited(journal, "search.json", "\"y\"", deep)); });
}

TEST_CASE("a model file with a right checksum cannot ask for more than it holds") {
  const Sections gru = seed("model", "model=gru readout=attention series=shop");
  for (const char* sizes : {"hidden: 4096\nlayers: 16", "lookback: 1000000\nhorizon: 10000"}) {
    Sections large = gru;
    large["settings"] += sizes;
    check_refusal("more weights than it holds", [&] { run_model(large); });
  }
  const auto alike = [](int i) {
    return fmt::format(R"(,"{}":{{"dtype":"F32","shape":[4000],"data_offsets":[0,16000]}})", i);
  };
  check_refusal("overlap", [&] { run_model(edited(gru, "tensors", ",", csv("", 20'000, alike) + ",")); });

  Sections blend = seed("model", "model=auto candidates=naive,ridge,gru");
  const std::string member = R"({"name":"","weight":1,"settings":"naive"})";
  blend["members"] = "[" + repeated(member + ",", 256) + member + "]";
  check_refusal("limit of 256 models", [&] { run_model(blend); });
}

TEST_CASE("a model file with a right checksum must still make sense") {
  const Sections mlp = seed("model", "model=mlp anchor=mean");
  const std::vector<std::array<std::string, 4>> edits{
      {"settings", "lookback: [4]", "lookback: auto", "describe no model"},
      {"settings", "hidden: [2]", "hidden: auto", "describe no model"},
      {"settings", "season: [24]", "season: auto", "calibration"},
      {"schema", "day_cos", "day_sin", "calendar's columns"},
      {"schema", "millisecond", "number", "calendar's columns"},
      {"schema", "3600000", "9000000000000000000", "step is too long"},
      {"schema", R"("holidays":[])", R"("holidays":[1e99])", "out of range"},
      {"schema", R"("name":"y")", R"("name":"y","low":2,"high":1)", "lower limit"},
      {"schema", R"("vocabulary":[)", R"("vocabulary":[)" + repeated(R"("",)", 10'000) + R"(""],"was":[)",
       "more categories"},
      {"tensors", R"("shape":[)", R"("shape":[1e99,)", "out of range"}};
  for (const auto& edit : edits)
    check_refusal(edit[3], [&] { run_model(edited(mlp, edit[0], edit[1], edit[2])); });
}

TEST_CASE("a model loads whatever its step, its sizes and its names") {
  const std::string fast =
      csv("time,y", 200, [](int row) { return fmt::format("{},{}", iso_time(10LL * row), wiggle(row)); });
  const Model model = fit_text(fast, "model=naive").model;
  CHECK(deserialize_model(model.serialize()).settings().season == 8'640'000);

  for (const std::string& name : model_names()) {
    if (name == kAutoModel) continue;
    const Model large(
        quick_settings("hidden=65 width=20 lookback=130 horizon=70 segment=17 season=5 model=" + name),
        model.schema());
    CHECK(deserialize_model(large.serialize()).parameters().count() == large.parameters().count());
  }
  CHECK(TensorFile::parse(TensorFile{{{"k", "\xff"}}}.serialize()).metadata.at("k") == "\ufffd");
}

TEST_CASE("a name is never taken twice, and a blank line of a space is an error") {
  CHECK(names_of(parse_table("a,a_3,a\n1,2,3\n").columns) == "a a_3 a_3_3");
  for (const char* yaml :
       {"hidden: [4]\ndropout:", "hidden: [4]\ndropout: {}", "hidden: [4]\ndropout: {low: 0, high: }"})
    check_refusal("line 2: 'dropout", [&] { parse_space(yaml); });
  CHECK(parse_yaml_settings("dropout:", "a config").empty());
}
