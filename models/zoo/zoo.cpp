#include <tidegate/models/zoo/zoo.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>

namespace tidegate {

MakeNetwork make_gru, make_attention_gru, make_transformer_bigru, make_cnn_bigru, make_seq2seq,
    make_segment_gru, make_lstm, make_mlp, make_cycle_linear;

namespace {

struct Entry {
  const char* name;
  MakeNetwork* make;
};

constexpr Entry kZoo[] = {
    {kAutoModel, nullptr},
    {"bigru", make_gru},
    {"gru", make_gru},
    {"attention_gru", make_attention_gru},
    {"transformer_bigru", make_transformer_bigru},
    {"cnn_bigru", make_cnn_bigru},
    {"seq2seq", make_seq2seq},
    {"segment_gru", make_segment_gru},
    {"lstm", make_lstm},
    {"mlp", make_mlp},
    {"gated_mlp", make_mlp},
    {"cycle_linear", make_cycle_linear},
    {kStructuralModel, nullptr},
    {"naive", nullptr},
    {"seasonal_naive", nullptr},
    {"ridge", nullptr},
};

}  // namespace

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const Entry& entry : kZoo) names.emplace_back(entry.name);
  return names;
}

MakeNetwork* find_network(const std::string& name) {
  const auto* entry = std::ranges::find(kZoo, name, &Entry::name);
  return entry != std::end(kZoo) ? entry->make : nullptr;
}

void check_architecture(const Settings& settings) {
  const ModelSettings& model = settings.model;
  if (find_network(model.name) == nullptr) return;
  if (model.segment > settings.lookback) {
    throw InputError(
        fmt::format("model.segment ({}) is longer than the window, forecast.lookback ({}). Shorten the "
                    "segment or lengthen the window.",
                    model.segment, settings.lookback));
  }
  if (model.name == "transformer_bigru" && model.width % model.heads != 0) {
    throw InputError(fmt::format("model.heads ({}) does not divide model.width ({}). Change one of them.",
                                 model.heads, model.width));
  }
}

}  // namespace tidegate
