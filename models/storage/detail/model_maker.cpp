#include <tidegate/models/storage/detail/model_maker.hpp>

#include <algorithm>
#include <array>

#include <tidegate/core/support/error.hpp>

namespace tidegate::detail {
namespace {

/// The settings that the number of weights grows with.
std::array<int*, 10> sizes_of(Settings& settings) {
  ModelSettings& model = settings.model;
  return {&settings.lookback, &settings.horizon,     &model.hidden,      &model.head_width, &model.width,
          &model.layers,      &model.encoder_layers, &model.conv_layers, &model.kernel,     &model.segment};
}

Settings shrunk(Settings settings, int factor) {
  for (int* size : sizes_of(settings)) {
    if (*size != kAuto) *size = (*size - 1) / factor + 1;
  }
  settings.model.heads = 1;
  return settings;
}

}  // namespace

Model ModelMaker::operator()(const Settings& settings) try {
  if (settings.lookback == kAuto) throw std::invalid_argument("the lookback is auto");
  check_size(settings);
  Model model(settings, schema_);
  weights_left_ -= model.parameters().count();
  return model;
} catch (const std::invalid_argument& error) {
  throw InputError(std::string("its settings describe no model: ") + error.what());
}

/// Only a model knows its weights. So ever larger scale models are made, until one has too many or the next
/// is the model itself.
void ModelMaker::check_size(const Settings& settings) const {
  constexpr int kGrowth = 4;
  Settings copy = settings;
  int factor = 1;
  for (const int* size : sizes_of(copy)) {
    while (factor * kGrowth < *size) factor *= kGrowth;
  }
  Schema outline{.columns = schema_.columns, .step = schema_.step};
  for (InputColumn& column : outline.columns) column.vocabulary.clear();
  for (; factor > 1; factor /= kGrowth) {
    // Rounding can make a part of a scale model larger than the model's own.
    if (Model(shrunk(settings, factor), outline).parameters().count() > 2 * weights_left_)
      throw InputError("its settings describe more weights than it holds");
  }
}

}  // namespace tidegate::detail
