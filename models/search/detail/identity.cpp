#include <tidegate/models/search/detail/identity.hpp>

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include <tidegate/models/settings/declarations.hpp>

namespace tidegate::tuning {
namespace {

template <class... Arrays>
std::string checksum(const Arrays&... arrays) {
  uLong crc = 0;
  const auto add = [&](std::span<const std::byte> bytes) {
    if (!bytes.empty()) crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  (add(std::as_bytes(std::span(arrays))), ...);
  return fmt::format("{:08x}", crc);
}

using Values = std::map<std::string_view, std::string_view>;

std::string_view value_in(const Values& values, std::string_view name) {
  const auto found = values.find(name);
  return found == values.end() || found->second.empty() ? "absent" : found->second;
}

}  // namespace

Identity data_identity(const Table& table, const Schema& schema) {
  Identity identity{{"the data's number of rows", std::to_string(table.rows())},
                    {"the checksum of the data's times", checksum(table.times, table.utc_offsets)},
                    {"the checksum of the holidays", checksum(schema.holidays)}};
  for (const Column& column : table.columns) {
    identity.emplace_back(
        fmt::format("the checksum of the data's column {}, '{}',", &column - table.columns.data() + 1,
                    column.name),
        checksum(column.numbers, column.text_codes, fmt::to_string(fmt::join(column.texts, "\n"))));
  }
  return identity;
}

Identity search_identity(const Table& table, const TrialRunner& runner, const SearchOptions& options) {
  Identity identity{{"--method", options.method},
                    {"--particles", std::to_string(options.particles)},
                    {"--iterations", std::to_string(options.iterations)},
                    {"--seeds", std::to_string(options.seeds)},
                    {"--subset", fmt::to_string(options.subset)},
                    {"pruning", options.prune ? "on" : "off"}};
  std::vector<std::string> keys(options.space.size());
  std::ranges::transform(options.space, keys.begin(), &Dimension::key);
  identity.emplace_back("the space", fmt::format("[{}]", fmt::join(keys, ", ")));
  for (const Dimension& dimension : options.space)
    identity.emplace_back("the space's range of " + dimension.key, dimension.range());
  const std::vector<std::string> free{"compute.device", "forecast.levels", "train.refit"};
  Settings settings = runner.base();
  for (const Setting& setting : declare(settings)) {
    if (!std::ranges::contains(free, setting.key))
      identity.emplace_back(setting.key, fmt::to_string(fmt::join(setting.read(), ",")));
  }
  std::ranges::move(data_identity(table, runner.tables().data->schema), std::back_inserter(identity));
  return identity;
}

std::string first_difference(const Identity& actual, const Identity& expected) {
  const Values actual_values(actual.begin(), actual.end()), expected_values(expected.begin(), expected.end());
  for (const Identity* identity : {&actual, &expected}) {
    for (const auto& [name, value] : *identity) {
      const std::string_view is = value_in(actual_values, name), should_be = value_in(expected_values, name);
      if (is != should_be) return fmt::format("{} is {}, not {}", name, is, should_be);
    }
  }
  return "";
}

}  // namespace tidegate::tuning
