#pragma once

#include <filesystem>
#include <optional>

#include <tidegate/models/ridge/ridge.hpp>
#include <tidegate/models/window.hpp>
#include <tidegate/models/zoo/zoo.hpp>

namespace tidegate {

/// A network or a baseline with all that a forecast needs. Copies share their weights.
class Model {
 public:
  /// Untrained, from settings with no "auto" left. It keeps the columns of `schema` that it reads.
  Model(Settings settings, Schema schema);

  /// From a model file, or the run folder that holds one. Throws InputError if it is cut, altered or too new.
  static Model load(const std::filesystem::path& path);
  void save(const std::filesystem::path& file) const;
  /// The bytes of the model file.
  std::string serialize() const;

  const Settings& settings() const { return settings_; }
  const Schema& schema() const { return schema_; }
  const Parameters& parameters() const { return parameters_; }
  const std::optional<Ridge>& ridge() const { return ridge_; }

  /// The steps of a window, from its start, that the model reads.
  Index steps_read() const;
  /// The steps that one pass forecasts: the horizon, or 1 for a recursive model.
  Index steps_ahead() const;

  /// One pass, which is what training fits: [batch, steps_ahead, targets], scaled.
  NetworkOutput one_pass(const Window& window) const;
  /// The whole horizon, scaled.
  NetworkOutput forecast(const Window& window) const;

  /// The last time that the weights or their choice depend on.
  std::string trained_until;

 private:
  NetworkOutput run_network(const Network& network, const Tensor& history, const Tensor& future) const;

  Settings settings_;
  Schema schema_;
  Parameters parameters_;
  std::optional<Network> network_;
  std::optional<Ridge> ridge_;
};

}  // namespace tidegate
