#include <tidegate/models/search/detail/records.hpp>

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>

#include <tidegate/core/support/json_text.hpp>
#include <tidegate/models/storage/run_folder.hpp>

namespace tidegate {
namespace {

// What is not finite is written as null.
using Json = nlohmann::ordered_json;

constexpr std::array kStatusNames{"complete", "pruned", "cached", "diverged"};

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// An ordered object takes time with the square of its keys. A header has one for each column.
Json parse_record(const std::string& text) {
  const JsonOutline outline(text);
  if (outline.depth > kMostNesting || outline.keys > kMostColumns + 1000) throw InputError("it is no record");
  return Json::parse(text);
}

int count_from(const Json& json) { return static_cast<int>(whole_number(json, 0, INT_MAX)); }

/// What judging later trials against it relies on.
bool has_ended(const Trial& trial) {
  const bool is_complete = trial.status == Trial::Status::complete;
  if (!is_complete && trial.status != Trial::Status::pruned) return true;
  return std::isfinite(trial.fitness) && trial.curve.size() >= (is_complete ? 2U : 1U);
}

double number_or(double otherwise, const Json& json) {
  return json.is_null() ? otherwise : json.get<double>();
}

Json params_json(const std::vector<Assignment>& params) {
  Json json = Json::object();
  for (const auto& [key, values] : params) {
    const Json typed = Json::parse(within_nesting(values[0], key), nullptr, false);
    json[key] = key != "data.features" && (typed.is_number() || typed.is_boolean()) ? typed : Json(values[0]);
  }
  return json;
}

Json trial_json(const Trial& trial) {
  return {{"trial", trial.number},    {"iteration", trial.iteration}, {"params", params_json(trial.params)},
          {"fitness", trial.fitness}, {"epochs", trial.epochs},       {"status", status_name(trial.status)},
          {"curve", trial.curve}};
}

Trial trial_from(const Json& json) {
  const auto* status = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
  if (status == kStatusNames.end()) throw std::invalid_argument("no such status");
  Trial trial{.number = count_from(json.at("trial")),
              .iteration = count_from(json.at("iteration")),
              .status = static_cast<Trial::Status>(status - kStatusNames.begin()),
              .fitness = number_or(INFINITY, json.at("fitness")),
              .epochs = json.at("epochs")};
  for (const auto& [key, value] : json.at("params").items())
    trial.params.push_back({key, {value.is_string() ? value.get<std::string>() : value.dump()}});
  for (const Json& point : json.at("curve")) trial.curve.push_back(number_or(NAN, point));
  return trial;
}

Json identity_json(const tuning::Identity& identity) {
  return Json::object_t(identity.begin(), identity.end());
}

tuning::Identity identity_from(const Json& json) {
  tuning::Identity identity;
  for (const auto& [name, value] : json.items()) identity.emplace_back(name, value);
  return identity;
}

}  // namespace

const char* status_name(Trial::Status status) { return kStatusNames.at(static_cast<size_t>(status)); }

namespace tuning {

std::string trial_line(const Trial& trial) { return dump(trial_json(trial)); }

std::optional<Trial> parse_trial_line(const std::string& line) try {
  const Trial trial = trial_from(parse_record(line));
  return has_ended(trial) && trial.epochs >= 0 ? std::optional(trial) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

bool have_same_params(const Trial& one, const Trial& other) {
  return dump(params_json(one.params)) == dump(params_json(other.params));
}

std::string header_text(const JournalHeader& header) {
  return dump({{"format_version", header.version}, {"search", identity_json(header.identity)}}, 2);
}

std::optional<JournalHeader> parse_header(const std::string& text) try {
  const Json json = parse_record(text);
  return JournalHeader{count_from(json.at("format_version")),
                       identity_from(json.value("search", Json::object()))};
} catch (const std::exception&) {
  return std::nullopt;
}

Identity as_stored(const Identity& identity) {
  return identity_from(Json::parse(dump(identity_json(identity))));
}

// CBOR keeps infinities and any bytes in a text.
std::string encode(const Letter& letter) {
  std::string bytes;
  Json::to_cbor(
      Json::array({letter.kind, letter.text, letter.workers, letter.particles, letter.seeds, letter.subset,
                   identity_json(letter.identity), trial_json(letter.job.trial), letter.job.bars}),
      bytes);
  return bytes;
}

Letter decode(const std::string& bytes) {
  const Json json = Json::from_cbor(bytes);
  return {json.at(0),
          json.at(1),
          json.at(2),
          json.at(3),
          json.at(4),
          json.at(5),
          identity_from(json.at(6)),
          {trial_from(json.at(7)), json.at(8).get<std::vector<double>>()}};
}

std::string with_search(const std::string& metrics, const SearchResult& result) {
  Json json = Json::parse(metrics);
  json["search"] = {
      {"trials", result.trials.size()},
      {"planned_trials", result.planned_trials},
      {"epochs", result.epochs},
      {"seconds", result.seconds},
      {"winner", trial_json(result.best)},
      {"untuned",
       {{"fitness", result.untuned_fitness}, {"test", Json::parse(metrics_json(result.untuned))["test"]}}}};
  return dump(json, 2);
}

}  // namespace tuning
}  // namespace tidegate
