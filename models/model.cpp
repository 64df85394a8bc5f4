#include <tidegate/models/model.hpp>

#include <algorithm>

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
Tensor roll_forward(const Tensor& history, const Tensor& forecast, const Tensor& calendar,
                    const Columns& columns) {
  std::vector<Tensor> newest{forecast};
  if (const Index others = columns.features + columns.categories; others > 0) {
    newest.push_back(slice(slice(history, 1, -1, 1), 2, columns.targets, others));
  }
  if (calendar) newest.push_back(calendar);
  const Index steps = history.size(1);
  return slice(concatenate({history, concatenate(newest, 2)}, 1), 1, 1, steps);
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

  if (make_network != nullptr) {
    check_architecture(settings_);
    const Columns columns(schema_);
    NetworkSize size{settings_.lookback,
                     steps_ahead(),
                     settings_.season,
                     columns.targets,
                     columns.all - columns.categories,
                     {},
                     columns.calendar};
    for (Index i = 0; i < columns.categories; ++i)
      size.slots.push_back(schema_.columns[columns.first_category + i].slots());
    network_ = make_network(parameters_, model, size);
    if (has_ridge) network_->last_layer.start_at_zero();
  }
  if (has_ridge) ridge_.emplace(parameters_, schema_, settings_.lookback, steps_ahead());
}

Index Model::steps_read() const {
  return settings_.model.name == "seasonal_naive" ? std::min(settings_.lookback, settings_.horizon)
                                                  : settings_.lookback;
}

Index Model::steps_ahead() const {
  return settings_.strategy == "recursive" && find_network(settings_.model.name) != nullptr
             ? 1
             : settings_.horizon;
}

NetworkOutput Model::run_network(const Network& network, const Tensor& history, const Tensor& future) const {
  const Columns columns(schema_);
  const Tensor targets = slice(history, 2, 0, columns.targets);
  const auto [level, spread] = find_anchor(settings_.model.anchor, targets, schema_);

  NetworkInput input{.numbers = history, .future = future};
  if (level || columns.categories > 0) {
    std::vector<Tensor> numbers{!level ? targets : spread ? (targets - level) / spread : targets - level};
    if (columns.features > 0) numbers.push_back(slice(history, 2, columns.targets, columns.features));
    if (columns.calendar > 0) numbers.push_back(slice(history, 2, columns.first_calendar, columns.calendar));
    input.numbers = concatenate(numbers, 2);
  }
  for (Index i = 0; i < columns.categories; ++i)
    input.categories.push_back(select(history, 2, columns.first_category + i));

  NetworkOutput output = network.forward(input);
  if (spread) output.forecast = output.forecast * spread;
  // Ridge's forecast has the level in it already.
  if (const Tensor base = ridge_ ? (*ridge_)(history) : level) output.forecast = output.forecast + base;
  return output;
}

NetworkOutput Model::one_pass(const Window& window) const {
  if (network_)
    return run_network(*network_, window.history,
                       window.future ? slice(window.future, 1, 0, steps_ahead()) : Tensor());
  if (ridge_) return {(*ridge_)(window.history)};
  const Tensor cycle = settings_.model.name == "naive" ? window.last_observed : window.history;
  const std::vector<Tensor> repeats((settings_.horizon - 1) / cycle.size(1) + 1, cycle);
  return {slice(concatenate(repeats, 1), 1, 0, settings_.horizon)};
}

NetworkOutput Model::forecast(const Window& window) const {
  NetworkOutput output = one_pass(window);
  std::vector<Tensor> passes{output.forecast};
  Window rolled = window;
  for (Index step = steps_ahead(); step < settings_.horizon; ++step) {
    const Tensor& future = window.future;
    rolled.history = roll_forward(rolled.history, passes.back(),
                                  future ? slice(future, 1, step - 1, 1) : future, Columns(schema_));
    if (future) rolled.future = slice(future, 1, step, 1);
    passes.push_back(one_pass(rolled).forecast);
  }
  output.forecast = concatenate(passes, 1);
  return output;
}

}  // namespace tidegate
