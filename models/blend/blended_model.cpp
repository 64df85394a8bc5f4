// The parts of Model that only a blend has.

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/models/model.hpp>

namespace tidegate {
namespace {

/// A member's columns are the first of the blend's, and its window is the end of the blend's.
Window window_for(const Model& member, const Window& window) {
  const Columns columns(member.schema());
  const Tensor steps = slice(window.history, 1, -member.settings().lookback, member.steps_read());
  return {slice(steps, 2, 0, columns.all),
          columns.known > 0 ? slice(window.future, 2, 0, columns.known) : Tensor(), window.last_observed};
}

}  // namespace

Model::Model(Settings settings, std::vector<Member> members)
    : settings_(std::move(settings)), parameters_(0), members_(std::move(members)) {
  if (members_.empty()) throw std::invalid_argument("a blend needs a member");
  settings_.lookback = 1;
  for (size_t i = 0; i < members_.size(); ++i) {
    const Model& member = members_[i].model;
    settings_.lookback = std::max(settings_.lookback, member.settings().lookback);
    if (member.schema().width() > schema_.width()) schema_ = member.schema();
    for (const auto& [name, tensor] : member.parameters().entries())
      parameters_.add(fmt::format("members.{}.{}", i, name), tensor);
  }
}

ModelOutput Model::blend_members(const Window& window) const {
  const auto add = [](Tensor& total, double weight, const Tensor& part) {
    total = total ? total + weight * part : weight * part;
  };
  ModelOutput blend;
  for (const auto& [name, weight, model] : members_) {
    const ModelOutput output = model.forecast(window_for(model, window));
    add(blend.forecast, weight, output.forecast);
    // Where only some members give widths, calibration makes up for the others' share.
    if (!output.below) continue;
    add(blend.below, weight, output.below);
    add(blend.above, weight, output.above);
  }
  return blend;
}

}  // namespace tidegate
