#include <tidegate/interop/onnx/export.hpp>

#include <algorithm>
#include <limits>

#include <tidegate/core/support/error.hpp>
#include <tidegate/interop/onnx/inputs.hpp>
#include <tidegate/interop/onnx/translator.hpp>

namespace tidegate::onnx {
namespace {

/// A prime that no layer's size is a multiple of, so that a batch that has left the first axis is noticed.
constexpr Index kRecordedBatch = 10007;

/// Puts around a model's recorded forecast what `predict` does on the host: scaling, and the limits.
class ModelExport {
 public:
  ModelExport(const Model& model, bool scaled) : model_(model), scaled_(scaled) {}

  std::string write() {
    const Window window = declare_inputs();
    Name forecast = translator_.translate({model_.forecast(window).forecast})[0];
    if (!scaled_) forecast = within_limits(unscale(forecast));
    for (const Inputs::Group* group : {&inputs_.history, &inputs_.future}) {
      if (!group->columns.empty()) forecast = onnx_.node("Add", {forecast, zero_unless_missing(group->name)});
    }
    onnx_.output("forecast", forecast, {model_.settings().horizon, columns_.targets},
                 scaled_ ? "Each target at each step, scaled" : "Each target at each step, in its own units");
    onnx_.set_metadata("tidegate", describe(model_, scaled_));
    return onnx_.serialize();
  }

 private:
  using PerColumn = std::function<double(const InputColumn&, const Scale&)>;

  static Shape row_of(const Inputs::Group& group) { return {group.steps, std::ssize(group.columns)}; }

  /// Declares an input if the model has such columns, and returns its scaled values.
  Tensor declare(const Inputs::Group& group, Element element, bool has_scale) {
    if (group.columns.empty()) return {};
    Name name = onnx_.input(group.name, element, row_of(group), group.description);
    if (element != Element::float32) name = onnx_.cast(name, Element::float32);
    if (has_scale && !scaled_)
      name = onnx_.node("Div", {onnx_.node("Sub", {name, offsets(group.columns)}), scales(group.columns)});
    Tensor values = placeholder({kRecordedBatch, group.steps, std::ssize(group.columns)});
    translator_.bind(values, name);
    return values;
  }

  Window declare_inputs() {
    if (takes_series() && schema_.series_scales.empty())
      throw InputError("This model knows the scale of none of its series. Export it with --scaled.");
    const Tensor numbers = declare(inputs_.history, Element::float32, true);
    const Tensor categories = declare(inputs_.categories, Element::int32, false);
    const Tensor future = declare(inputs_.future, Element::float32, true);
    const Tensor calendar = declare(inputs_.calendar, Element::float32, false);
    if (takes_series())
      onnx_.input(kSeries, Element::int32, {}, "Each window's position in the list of series");

    const Index lookback = inputs_.history.steps;
    std::vector<Tensor> past{slice(numbers, 2, 0, columns_.first_category)}, ahead;
    if (categories) past.push_back(categories);
    if (future) {
      past.push_back(slice(numbers, 2, -future.size(2), future.size(2)));
      ahead.push_back(future);
    }
    if (calendar) {
      past.push_back(slice(calendar, 1, 0, lookback));
      ahead.push_back(slice(calendar, 1, lookback, inputs_.future.steps));
    }
    return {slice(concatenate(past, 2), 1, 0, model_.steps_read()),
            ahead.empty() ? Tensor() : concatenate(ahead, 2),
            slice(slice(numbers, 1, -1, 1), 2, 0, columns_.targets)};
  }

  bool takes_series() const { return !scaled_ && !schema_.series.empty(); }

  /// A number for each of some columns, as [1, 1, columns], or as [batch, 1, columns] by each window's
  /// series.
  Name for_each(const std::vector<Index>& indices, const PerColumn& number) {
    std::vector<float> table;
    const auto add = [&](const InputColumn& column, const Scale& scale) {
      constexpr double kLargest = std::numeric_limits<float>::max();
      table.push_back(static_cast<float>(std::clamp(number(column, scale), -kLargest, kLargest)));
    };
    for (const auto& [series, of_series] : schema_.series_scales) {
      for (const Index i : indices) add(schema_.columns[i], of_series[i]);
    }
    for (size_t i = 0; !takes_series() && i < indices.size(); ++i) {
      const InputColumn& column = schema_.columns[indices[i]];
      add(column, {column.offset, column.scale, column.deviation, column.never_negative});
    }
    const Name all = onnx_.floats({std::ssize(table) / std::ssize(indices), 1, std::ssize(indices)}, table);
    return takes_series() ? onnx_.node("Gather", {all, kSeries}) : all;
  }

  Name offsets(const std::vector<Index>& indices) {
    return for_each(indices, [](const InputColumn&, const Scale& scale) { return scale.offset; });
  }
  Name scales(const std::vector<Index>& indices) {
    return for_each(indices, [](const InputColumn&, const Scale& scale) { return scale.scale; });
  }

  Name unscale(const Name& forecast) {
    return onnx_.node("Add",
                      {onnx_.node("Mul", {forecast, scales(inputs_.targets)}), offsets(inputs_.targets)});
  }

  /// ONNX Runtime's GRU turns NaN into plausible numbers, so a missing value needs a way of its own to the
  /// end.
  Name zero_unless_missing(const Name& input) {
    return onnx_.node("Mul", {onnx_.node("ReduceMean", {input}, {{"axes", Shape{1, 2}}}), onnx_.scalar(0)});
  }

  Name within_limits(const Name& forecast) {
    const std::vector<Index>& targets = inputs_.targets;
    const auto is_open = [&](Index target) { return schema_.columns[target].limits == Limits(); };
    if (!model_.settings().floor_at_zero && std::ranges::all_of(targets, is_open)) return forecast;
    Name low = for_each(targets, [](const InputColumn& column, const Scale&) { return column.limits.low; });
    const Name high =
        for_each(targets, [](const InputColumn& column, const Scale&) { return column.limits.high; });
    if (model_.settings().floor_at_zero) {
      const Name floor = for_each(targets, [](const InputColumn& column, const Scale& scale) {
        return scale.never_negative ? std::clamp(0.0, column.limits.low, column.limits.high)
                                    : column.limits.low;
      });
      const Name least = onnx_.node("ReduceMin", {onnx_.slice(inputs_.history.name, 2, 0, columns_.targets)},
                                    {{"axes", Shape{1}}});
      low = onnx_.node("Where", {onnx_.node("Less", {least, onnx_.scalar(0)}), low, floor});
    }
    return onnx_.node("Min", {onnx_.node("Max", {forecast, low}), high});
  }

  static constexpr const char* kSeries = "series";

  const Model& model_;
  const bool scaled_;
  const Schema& schema_ = model_.schema();
  const Columns columns_{schema_};
  const Inputs inputs_{model_};
  Writer onnx_;
  Translator translator_{onnx_};
};

}  // namespace

std::string export_model(const Model& model, bool scaled) { return ModelExport(model, scaled).write(); }

}  // namespace tidegate::onnx
