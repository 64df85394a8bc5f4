#include <fmt/format.h>

#include <cstring>
#include <sstream>

#include <tidegate/core/support/error.hpp>
#include <tidegate/interop/http/service.hpp>
#include <tidegate/models/search/detail/iterations.hpp>
#include <tidegate/models/settings/declarations.hpp>
#include <tidegate/models/settings/variants.hpp>
#include <tidegate/models/storage/detail/model_maker.hpp>
#include <tidegate/models/storage/model_file.hpp>
#include <tidegate/models/storage/safetensors.hpp>
#include <tidegate/tests/fuzz/targets.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

namespace tidegate::fuzzing {
namespace {

constexpr Index kWeights = 4000;

std::vector<Assignment> assignments_of(const std::string& text, char separator) {
  std::vector<Assignment> assignments;
  std::istringstream stream(text);
  for (std::string item; std::getline(stream, item, separator);)
    assignments.push_back(parse_assignment(item));
  return assignments;
}

Settings tiny_settings(const std::string& words) {
  return make_settings(assignments_of(
      "target=y horizon=2 lookback=4 hidden=2 head_width=2 heads=1 encoder_layers=1 epochs=1 threads=1 "
      "device=cpu " +
          words,
      ' '));
}

/// Hours of two shops or of one, of which the last two have no target.
std::string shop_rows(int hours, int shops = 1) {
  std::string text = "time,shop,y,x,sky\n";
  for (int row = 0; row < hours * shops; ++row) {
    const int hour = row % hours;
    text += fmt::format("{},{},{},{},{}\n", iso_time(1'711'760'400'000 + hour * 3'600'000LL), row / hours,
                        hour < hours - 2 ? fmt::to_string(row * row % 23) : "", row * row % 17,
                        row * row % 7 > 1 ? "sun" : "rain");
  }
  return text;
}

Model tiny_model(const std::string& words) {
  const Settings settings = tiny_settings(words);
  const std::string rows = shop_rows(120, settings.data.series.empty() ? 1 : 2);
  return fit_model(settings, prepare_tables(parse_table(rows), settings)).model;
}

/// A safetensors file's header, without its padding.
std::string header_of(const std::string& file) {
  uint64_t length = 0;
  std::memcpy(&length, file.data(), sizeof length);
  const std::string header = file.substr(sizeof length, length);
  return header.substr(0, header.rfind('}') + 1);
}

/// Short, so that a change of a byte is likely to matter.
std::string changed_settings(Settings settings) {
  Settings defaults;
  const std::vector<Setting> own = declare(settings), usual = declare(defaults);
  std::string yaml;
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i].read() != usual[i].read())
      yaml += fmt::format("{}: [{}]\n", own[i].key, fmt::join(own[i].read(), ", "));
  }
  return yaml;
}

/// The end of a header, after its metadata.
std::string tensors_of(const Model& model) {
  TensorFile file;
  for (const auto& [name, tensor] : model.parameters().entries()) file.tensors[name] = tensor;
  return header_of(file.serialize()).substr(std::strlen(R"({"__metadata__":{})"));
}

/// No change of bytes would keep the tensors' shapes in step with a size or a column.
std::string tensors_to_suit(Sections& sections) {
  const Settings settings = make_settings(parse_yaml_settings(sections["settings"], "its settings"));
  validate(settings);
  const Schema schema = Schema::from_json(sections["schema"]);
  return tensors_of(detail::ModelMaker(schema, kWeights)(settings));
}

Sections sections_of(const Model& model) {
  Sections sections = TensorFile::parse(model.serialize()).metadata;
  sections["settings"] = changed_settings(model.settings());
  sections["tensors"] = tensors_of(model);
  sections[""] = shop_rows(model.settings().lookback + 4, model.schema().series.empty() ? 1 : 2);
  return sections;
}

/// A search that is stopped before it trains anything, unless it is told to go on.
struct TinySearch {
  std::vector<Trial> run(bool resume) {
    options.resume = resume;
    tuning::Journal journal(options, identity);
    return tuning::run_iterations(runner, options, 1, {}, &journal,
                                  {.progress = [=](const SearchProgress&) { return !resume; }});
  }

  testing::ScratchFolder folder;
  Table table = parse_table(shop_rows(60));
  tuning::TrialRunner runner{
      table, tiny_settings("model=gru ridge=false epochs=3 monitor=mae calendar=false"), 1, 1};
  SearchOptions options{.space = parse_space("hidden: {low: 1, high: 3}\nreadout: [final, mean]"),
                        .particles = 3,
                        .iterations = 2,
                        .out = folder / ""};
  tuning::Identity identity{{"--particles", "3"}, {"data.target", "y"}, {"data.future", ""}};
};

}  // namespace

/// YAML, lines of --set and a candidate, or else a space.
void run_settings(Sections input) {
  if (input.contains("space")) {
    const Space space = parse_space(input["space"]);
    for (const double place : {0.0, 0.37, 1.0})
      make_settings(values_at(space, std::vector(space.size(), place)));
    return;
  }
  std::vector<Assignment> assignments = parse_yaml_settings(input[""], "the config");
  std::ranges::move(assignments_of(input["set"], '\n'), std::back_inserter(assignments));
  const Settings settings = make_settings(assignments);
  if (input.contains("candidate")) parse_variant(input["candidate"], settings);
  validate(settings);
  // A model must be able to load what a fit saves.
  try {
    make_settings(parse_yaml_settings(to_yaml(settings), "the saved settings"));
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

std::string model_file_from(Sections sections) {
  if (sections.contains("whole")) return with_checksum(sections["whole"]);
  const std::string tensors = sections.contains("tensors") ? sections["tensors"] : tensors_to_suit(sections);
  sections.erase("tensors");
  sections.erase("");
  std::string header = header_of(TensorFile{std::move(sections)}.serialize());
  header.replace(header.size() - 1, 1, tensors);
  const uint64_t length = header.size();
  // Every weight is 0.05 or so.
  return with_checksum(std::string(reinterpret_cast<const char*>(&length), sizeof length) + header +
                       std::string(kWeights * sizeof(float), '='));
}

/// Rows, then the file's metadata by key and any list of tensors, or else the whole file.
void run_model(Sections input) {
  const Model model = deserialize_model(model_file_from(input));
  // A longer forecast is as slow and as large as its settings ask.
  const Settings& settings = model.settings();
  if (settings.lookback > 200 || settings.gap + settings.horizon > 50) return;
  static const kernels::BackendPtr backend = kernels::cpu_backend({}, 1);
  const Forecast forecast = predict(model, parse_table(input[""], model.schema().read_options), backend);
  forecast.to_csv();
  forecast.attention_csv();
}

Seeds model_seeds() {
  Seeds seeds;
  for (const char* words :
       {"model=naive", "model=seasonal_naive season=3 levels=50", "model=ridge future=x,sky transform=log",
        "model=gru readout=attention series=shop", "model=bigru head=linear loss=quantile strategy=recursive",
        "model=attention_gru downsample=true timezone=Europe/Berlin", "model=transformer_bigru segment=2",
        "model=cnn_bigru head=mlp angles=x", "model=seq2seq loss=gaussian", "model=segment_gru target=y,x",
        "model=lstm spikes=true limits=y=0:30", "model=mlp anchor=mean", "model=cycle_linear",
        "model=structural", "model=auto candidates=naive,ridge,gru"}) {
    const Model model = tiny_model(words);
    Sections sections = sections_of(model);
    seeds[words] = join_sections(sections);
    sections.erase("tensors");
    sections["calibration"] = R"({"levels":[],"targets":[]})";
    if (model.members().empty()) seeds[fmt::format("{}, free", words)] = join_sections(sections);
  }
  seeds["whole"] =
      join_sections({{"", shop_rows(8)}, {"whole", tiny_model("model=ridge calendar=false").serialize()}});
  return seeds;
}

/// The two files of a search, which is resumed.
void run_journal(Sections input) {
  static TinySearch search;
  search.folder.write("search.json", input["search.json"]);
  search.folder.write(tuning::kTrialsFile, input[""]);
  search.run(true);
}

Seeds journal_seeds() {
  TinySearch search;
  search.run(false);
  return {{"finished", join_sections({{"", read_file(search.folder / tuning::kTrialsFile)},
                                      {"search.json", read_file(search.folder / "search.json")}})}};
}

/// A body and its headers, for a model of one series or of a long table.
void run_request(Sections input) {
  const auto route_for = [](const std::string& words) {
    const Model model = tiny_model(words);
    Settings settings = tiny_settings("");
    settings.read = model.schema().read_options;
    return http::forecast_routes(model, settings)[0];
  };
  static const http::Route plain = route_for("model=gru"),
                           long_table = route_for("model=ridge series=shop future=x timezone=Europe/Berlin");
  (input.contains("long") ? long_table : plain).answer({input["content-type"], input["accept"], input[""]});
}

}  // namespace tidegate::fuzzing
