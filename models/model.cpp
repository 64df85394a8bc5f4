#include <tidegate/models/model.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>

namespace tidegate {
namespace {

/// What a window's targets are taken relative to, each [batch, 1, targets] or empty.
struct Anchor {
  Tensor level, spread;
};

Anchor find_anchor(const std::string& kind, const Tensor& targets, const Schema& schema) {
  if (kind == "none") return {};
  if (kind == "last") return {slice(targets, 1, -1, 1)};
  const Shape shape{targets.size(0), 1, targets.size(2)};
  const Tensor level = reshape(mean(targets, 1), shape);
  const Tensor spread = sqrt(reshape(mean(square(targets - level), 1), shape));
  std::vector<float> deviations(shape[2]);
  for (Index i = 0; i < shape[2]; ++i) deviations[i] = schema.columns[i].deviation / schema.columns[i].scale;
  // Blends to the training deviation as a window's own falls below a thousandth of it.
  return {level, spread + relu(constant({shape[2]}, deviations) - 1e3 * spread)};
}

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

}  // namespace

Model::Model(Settings settings, Schema schema)
    : settings_(std::move(settings)), schema_(std::move(schema)), parameters_(settings_.train.seed) {
  const ModelSettings& model = settings_.model;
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
    NetworkSize size{settings_.lookback,
                     steps_ahead().count,
                     settings_.season,
                     columns.targets,
                     columns.all - columns.categories,
                     {},
                     columns.known,
                     outputs_per_label(settings_.train.loss)};
    for (Index i = 0; i < columns.categories; ++i)
      size.slots.push_back(schema_.columns[columns.first_category + i].slots());
    network_ = make_network(parameters_, model, size);
    if (has_ridge) network_->last_layer.start_at_zero();
  }
  if (has_ridge) ridge_.emplace(parameters_, schema_, settings_.lookback, steps_ahead().count);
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

ModelOutput Model::run_network(const Network& network, const Window& window) const {
  const Columns columns(schema_);
  const Tensor& history = window.history;
  const Tensor targets = slice(history, 2, 0, columns.targets);
  const auto [level, spread] = find_anchor(settings_.model.anchor, targets, schema_);

  NetworkInput input{.numbers = history, .future = window.future_at(steps_ahead())};
  if (level || columns.categories > 0) {
    std::vector<Tensor> numbers{!level ? targets : spread ? (targets - level) / spread : targets - level};
    if (columns.features > 0) numbers.push_back(slice(history, 2, columns.targets, columns.features));
    if (columns.known > 0) numbers.push_back(slice(history, 2, columns.first_known, columns.known));
    input.numbers = concatenate(numbers, 2);
  }
  for (Index i = 0; i < columns.categories; ++i)
    input.categories.push_back(select(history, 2, columns.first_category + i));

  ModelOutput output = split_widths(network.forward(input), columns.targets);
  for (Tensor* part : {&output.forecast, &output.below, &output.above}) {
    if (spread && *part) *part = *part * spread;
  }
  // Ridge's forecast has the level in it already.
  if (const Tensor base = ridge_ ? (*ridge_)(history, input.future) : level)
    output.forecast = output.forecast + base;
  return output;
}

ModelOutput Model::one_pass(const Window& window) const {
  if (network_) return run_network(*network_, window);
  if (ridge_) return {{(*ridge_)(window.history, window.future_at(steps_ahead()))}};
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
