#pragma once

#include <filesystem>
#include <optional>

#include <tidegate/models/intervals/calibration.hpp>
#include <tidegate/models/ridge/ridge.hpp>
#include <tidegate/models/structural/structural.hpp>
#include <tidegate/models/transform.hpp>
#include <tidegate/models/window.hpp>
#include <tidegate/models/zoo/zoo.hpp>

namespace tidegate {

/// A scaled forecast, [batch, steps, targets].
struct ModelOutput : NetworkOutput {
  /// From a quantile or Gaussian head alone: how far the likely values reach on either side.
  Tensor below, above;
};

struct Member;

/// A network, a structural model, a baseline or a blend of such, with all that a forecast needs. Copies share
/// their weights.
class Model {
 public:
  /// Untrained, from settings with no "auto" left. It keeps the columns of `schema` that it reads.
  Model(Settings settings, Schema schema);
  /// A weighted mean of models of one task and one table. It reads as much as the longest of them.
  Model(Settings settings, std::vector<Member> members);

  /// From a model file, or the run folder that holds one. Throws InputError if it is cut, altered or too new.
  static Model load(const std::filesystem::path& path);
  void save(const std::filesystem::path& file) const;
  /// The bytes of the model file.
  std::string serialize() const;

  const Settings& settings() const { return settings_; }
  const Schema& schema() const { return schema_; }
  const Parameters& parameters() const { return parameters_; }
  const std::optional<Ridge>& ridge() const { return ridge_; }
  const std::optional<Structural>& structural() const { return structural_; }
  Transform transform() const { return {settings_.model.transform, schema_}; }
  /// Empty but for a blend.
  const std::vector<Member>& members() const { return members_; }

  /// The steps of a window, from its start, that the model reads.
  Index steps_read() const;
  /// The steps that one pass forecasts: the horizon, or the very next step for a recursive model.
  Steps steps_ahead() const;

  /// One pass, which is what training fits. `level_noise` is that of the settings, for training alone.
  ModelOutput one_pass(const Window& window, double level_noise = 0) const;
  /// The whole horizon.
  ModelOutput forecast(const Window& window) const;

  /// Takes the weights of the same names from another source. Throws InputError for one that does not fit.
  void load_weights(const std::function<Tensor(const std::string& name)>& find) const;

  /// The last time that the weights or their choice depend on.
  std::string trained_until;
  Calibration calibration;

 private:
  ModelOutput run_network(const Network& network, const Window& window, const Tensor& targets,
                          const Tensor& ridge, double level_noise) const;
  ModelOutput blend_members(const Window& window) const;

  Settings settings_;
  Schema schema_;
  Parameters parameters_;
  std::optional<Network> network_;
  std::optional<Ridge> ridge_;
  std::optional<Structural> structural_;
  std::vector<Member> members_;
};

struct Member {
  /// The candidate's text in the settings.
  std::string name;
  /// Those of a blend add up to 1.
  double weight;
  Model model;
};

/// The columns that a model reads, in words.
std::string describe_inputs(const Schema& schema);

}  // namespace tidegate
