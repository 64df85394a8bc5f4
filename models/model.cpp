#include <tidegate/models/model.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/anchor.hpp>
#include <tidegate/models/training/level_noise.hpp>

namespace tidegate {
namespace {

/// The window one step later, with the forecast as the targets' newest values. Features keep their last.
Tensor roll_forward(const Tensor& history, const Tensor& forecast, const Tensor& known,
                    const Columns& columns) {
  std::vector<Tensor> newest{forecast};
  if (const Index others = columns.features + columns.categories; others > 0) {
    newest.push_back(slice(slice(history, 1, -1, 1), 2, columns.targets, others));
  }
  if (known) newest.push_back(known);
  const Index steps = history.size(1);
  return slice(concatenate({history, concatenate(newest, 2)}, 1), 1, 1, steps);
}

Index outputs_per_label(const std::string& loss) {
  return loss == "quantile" ? 3 : loss == "gaussian" ? 2 : 1;
}

/// Parts the forecast from the widths, which the network gives as logarithms so that they stay positive.
ModelOutput split_widths(NetworkOutput raw, Index targets) {
  ModelOutput output{std::move(raw)};
  if (output.forecast.size(2) == targets) return output;
  const Tensor all =
      reshape(output.forecast, {output.forecast.size(0), output.forecast.size(1), targets, -1});
  output.forecast = select(all, 3, 0);
  output.below = 0.5 * exp(select(all, 3, 1));
  output.above = 0.5 * exp(select(all, 3, -1));
  return output;
}

Index steps_of_others(const Settings& settings, Steps ahead) {
  return std::min<Index>(settings.lookback, 2 * std::max<Index>(settings.season, ahead.count));
}

NetworkSize network_size(const Settings& settings, const Schema& schema, Steps ahead) {
  const Columns columns(schema);
  NetworkSize size{.lookback = settings.lookback,
                   .horizon = ahead.count,
                   .season = settings.season,
                   .targets = columns.targets,
                   .numbers = columns.all - columns.categories,
                   .future_columns = columns.known,
                   .outputs = outputs_per_label(settings.train.loss),
                   .gap = ahead.first - 1,
                   .week = schema.week(),
                   .others = columns.features + columns.known - columns.calendar,
                   .steps_of_others = steps_of_others(settings, ahead),
                   .first_wave = columns.known - columns.calendar};
  for (const InputColumn& column : schema.columns) {
    if (column.kind == InputColumn::Kind::category) size.slots.push_back(column.slots());
    // A few years are too few to learn the year's finer shape beside the day's.
    if (column.kind == InputColumn::Kind::calendar && column.name.ends_with("_sin"))
      size.waves += column.name != "year_sin" || size.waves == 0 ? 1 : 0;
  }
  return size;
}

bool starts_from_last_value(const ModelSettings& model, const Network& network) {
  return model.head == "steps" && model.anchor != "none" && !network.starts_from_level;
}

/// The runs of columns [first, first + count) that are not empty, side by side.
Tensor column_runs(const Tensor& history, std::vector<Tensor> before,
                   std::initializer_list<std::pair<Index, Index>> runs) {
  for (const auto& [first, count] : runs) {
    if (count > 0) before.push_back(slice(history, 2, first, count));
  }
  return before.empty() ? Tensor() : concatenate(before, 2);
}

}  // namespace

Model::Model(Settings settings, Schema schema)
    : settings_(std::move(settings)), schema_(std::move(schema)), parameters_(settings_.train.seed) {
  const ModelSettings& model = settings_.model;
  if (model.name == kAutoModel)
    throw std::invalid_argument("an auto model is made by fit, or from its members");
  MakeNetwork* make_network = find_network(model.name);
  const bool has_ridge = make_network != nullptr ? model.ridge : model.name == "ridge";
  std::erase_if(schema_.columns, [&](const InputColumn& column) {
    if (make_network == nullptr && !has_ridge) return column.kind != InputColumn::Kind::target;
    return column.kind == InputColumn::Kind::calendar && !settings_.data.calendar;
  });

  const Columns columns(schema_);
  for (auto& [series, scales] : schema_.series_scales) scales.resize(columns.all - columns.calendar);

  if (make_network != nullptr) {
    check_architecture(settings_);
    network_ = make_network(parameters_, model, network_size(settings_, schema_, steps_ahead()));
    if (has_ridge || starts_from_last_value(model, *network_)) {
      for (const Linear& layer : network_->last_layers) layer.start_at_zero();
    }
  }
  if (has_ridge) ridge_.emplace(parameters_, schema_, settings_.lookback, steps_ahead().count);
  if (model.name == kStructuralModel) structural_.emplace(parameters_, settings_.lookback, settings_.horizon);
}

Index Model::steps_read() const {
  return settings_.model.name == "seasonal_naive"
             ? std::min(settings_.lookback, settings_.gap + settings_.horizon)
             : settings_.lookback;
}

Steps Model::steps_ahead() const {
  const bool recursive = settings_.strategy == "recursive" && find_network(settings_.model.name) != nullptr;
  return recursive ? Steps{1, 1} : Steps{settings_.gap + 1, settings_.horizon};
}

ModelOutput Model::run_network(const Network& network, const Window& window, const Tensor& targets,
                               const Tensor& ridge, double level_noise) const {
  const LevelNoise noise(window.history, schema_, level_noise);
  const Columns columns(schema_);
  const Index recent_steps = steps_of_others(settings_, steps_ahead());
  const Tensor history = noise.added_to(window.history),
               recent = noise.added_to(slice(window.history, 1, -recent_steps, recent_steps));
  const Anchor anchor(settings_, schema_, targets);
  const std::pair features(columns.targets, columns.features);

  NetworkInput input{
      .numbers = history,
      .future = noise.added_to(window.future_at(steps_ahead())),
      .targets = anchor.targets(),
      .others = column_runs(recent, {}, {features, {columns.first_known, columns.known - columns.calendar}}),
      .standing = with_noise(anchor.standing(), level_noise)};
  if (settings_.model.anchor != "none" || settings_.model.transform != "none" || columns.categories > 0)
    input.numbers = column_runs(history, {input.targets}, {features, {columns.first_known, columns.known}});
  for (Index i = 0; i < columns.categories; ++i)
    input.categories.push_back(select(window.history, 2, columns.first_category + i));

  ModelOutput output = split_widths(network.forward(input), columns.targets);
  const Tensor base =
      !ridge && starts_from_last_value(settings_.model, network) ? slice(targets, 1, -1, 1) : ridge;
  output.forecast = anchor.forecast(output.forecast, base);
  output.below = anchor.width(output.below);
  output.above = anchor.width(output.above);
  return output;
}

ModelOutput Model::one_pass(const Window& window, double level_noise) const {
  if (!members_.empty()) return blend_members(window);
  if (network_ || ridge_ || structural_) {
    const Transform scale = transform();
    const Tensor targets = scale.apply(slice(window.history, 2, 0, schema_.target_count()));
    if (structural_) return {{scale.invert((*structural_)(targets))}};
    const Tensor ridge =
        ridge_ ? (*ridge_)(targets, window.history, window.future_at(steps_ahead())) : Tensor();
    ModelOutput output =
        network_ ? run_network(*network_, window, targets, ridge, level_noise) : ModelOutput{{ridge}};
    output.forecast = scale.invert(output.forecast);
    return output;
  }
  const Tensor cycle = settings_.model.name == "naive" ? window.last_observed : window.history;
  const std::vector<Tensor> repeats((settings_.gap + settings_.horizon - 1) / cycle.size(1) + 1, cycle);
  return {{slice(concatenate(repeats, 1), 1, settings_.gap, settings_.horizon)}};
}

ModelOutput Model::forecast(const Window& window) const {
  std::vector<ModelOutput> passes{one_pass(window)};
  Window rolled = window;
  for (Index step = steps_ahead().first + steps_ahead().count; step <= settings_.gap + settings_.horizon;
       ++step) {
    rolled.history = roll_forward(rolled.history, passes.back().forecast, window.future_at({step - 1, 1}),
                                  Columns(schema_));
    rolled.future = window.future_at({step, 1});
    passes.push_back(one_pass(rolled));
  }
  ModelOutput output = passes[0];
  for (Tensor ModelOutput::* part : std::initializer_list<Tensor ModelOutput::*>{
           &ModelOutput::forecast, &ModelOutput::below, &ModelOutput::above}) {
    if (!(output.*part)) continue;
    std::vector<Tensor> steps(passes.size());
    std::ranges::transform(passes, steps.begin(), part);
    output.*part = slice(concatenate(steps, 1), 1, -settings_.horizon, settings_.horizon);
  }
  return output;
}

void Model::load_weights(const std::function<Tensor(const std::string&)>& find) const {
  for (const auto& [name, tensor] : parameters_.entries()) {
    const Tensor stored = find(name);
    if (!stored || stored.shape() != tensor.shape()) {
      throw InputError(fmt::format("it has no tensor '{}' of shape {}", name, to_string(tensor.shape())));
    }
    tensor.assign({stored.values().begin(), stored.values().end()});
  }
}

std::string describe_inputs(const Schema& schema) {
  const DataOptions named = schema.resolved();
  std::vector<std::string> inputs;
  for (const auto* group : {&named.targets, &named.features, &named.angles, &named.categorical}) {
    if (*group != std::vector<std::string>{"none"}) inputs.insert(inputs.end(), group->begin(), group->end());
  }
  for (const std::string& name : named.future) inputs.push_back(name + " (known ahead)");
  const bool has_calendar = schema.count(InputColumn::Kind::calendar) > 0;
  return fmt::format("{}{}", fmt::join(inputs, ", "), has_calendar ? ", and the calendar" : "");
}

}  // namespace tidegate
