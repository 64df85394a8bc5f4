#include <tidegate/models/ridge/detail/design.hpp>

#include <algorithm>

#include <tidegate/models/training/target_column.hpp>

namespace tidegate::regression {
namespace {

/// Products over a block of windows are taken in float, and added up in double.
constexpr Index kBlock = 512;
static_assert(Ridge::kRecentSteps <= kTailSteps);

Tensor record_shared(const Model& model, const Ridge& ridge, const Tables& tables, const IndexFeed& origins,
                     const IndexFeed& tails) {
  const Columns columns(model.schema());
  const Index recent = std::min<Index>(model.settings().lookback, Ridge::kRecentSteps);
  const WindowShape ahead{model.steps_ahead().first, model.steps_ahead().count, columns.first_known,
                          columns.known};
  return ridge.shared_features(
      gather_windows(tables.inputs, tails, {kTailSteps - recent, recent, 0, columns.all}),
      columns.known > 0 ? gather_windows(tables.inputs, origins, ahead) : Tensor());
}

}  // namespace

Design::Design(const Model& model, const Ridge& ridge, const Tables& tables,
               const kernels::BackendPtr& backend)
    : model_(model),
      ridge_(ridge),
      tables_(tables),
      backend_(backend),
      steps_(model.steps_ahead()),
      origins_(kBlock, 1),
      tails_(kBlock, 1),
      shared_features_(record_shared(model, ridge, tables, origins_, tails_)),
      program_(place({}, backend), {.outputs = {shared_features_}}),
      block_shared_(shared_features_.count()),
      block_observed_(kBlock * horizon()) {}

void Design::set_target(Index target) {
  inputs_ = target_column(tables_.inputs, model_, target, backend_);
  labels_ = target_column(tables_.labels, model_, target, backend_);
  observed_ = column_of(tables_.labels, model_.schema().target_count() + target);
  const Index lags = ridge_.layout().lags;
  places_ = ridge_.shared_places(target);
  for (Index place = lags; place >= 0; --place) places_.push_back(place);
}

std::vector<int32_t> Design::labelled(std::vector<int32_t> origins) const {
  std::erase_if(origins, [&](int32_t origin) {
    return std::ranges::none_of(std::span(observed_).subspan(origin + steps_.first, horizon()),
                                std::identity());
  });
  return origins;
}

Index Design::fewest_labels(const std::vector<int32_t>& origins) const {
  Eigen::ArrayXf counts = Eigen::ArrayXf::Zero(horizon());
  for (const int32_t origin : origins)
    counts += Eigen::ArrayXf::Map(&observed_[origin + steps_.first], horizon());
  return static_cast<Index>(counts.minCoeff());
}

void Design::compute_shared(std::span<const int32_t> origins) {
  std::vector<int32_t> rows(kBlock, origins.back());
  std::ranges::copy(origins, rows.begin());
  program_.write(origins_, rows);
  for (int32_t& row : rows) row = tables_.data->tail_row(row);
  program_.write(tails_, rows);
  program_.run();
  program_.read(shared_features_, block_shared_);
}

void Design::write_row(int32_t origin, const float* of_all_targets, Features features, float* row) const {
  const Index own = shared(), newest = tables_.data->tail_row(origin) + kTailSteps - 1;
  const float last = inputs_[newest];
  if (features.first < own) row = std::copy(of_all_targets + features.first, of_all_targets + own, row);
  if (const Index lookback = features.end - own - 1; lookback > 0) {
    if (features.first <= own) *row++ = last;
    row[0] = 1;
    const Index in_tail = std::min<Index>(lookback, kTailSteps);
    for (Index age = 1; age < in_tail; ++age) row[age] = inputs_[newest - age] - last;
    for (Index age = in_tail; age < lookback; ++age) row[age] = inputs_[origin - age] - last;
    row += lookback;
  }
  const Index ahead = origin + steps_.first;
  for (Index step = 0; step < steps_.count; ++step)
    row[step] = observed_[ahead + step] * (labels_[ahead + step] - last);
}

void Design::for_each_block(std::span<const int32_t> origins, Features features,
                            const std::function<void(const Block&)>& visit) {
  const Index width = features.count() + horizon(), own = shared();
  block_rows_.resize(std::max<size_t>(block_rows_.size(), kBlock * width));
  for (Index first = 0; first < std::ssize(origins); first += kBlock) {
    const Index count = std::min(kBlock, std::ssize(origins) - first);
    if (features.first < own) compute_shared(origins.subspan(first, count));
    for (Index i = 0; i < count; ++i) {
      const int32_t origin = origins[first + i];
      write_row(origin, &block_shared_[i * own], features, &block_rows_[i * width]);
      std::copy_n(&observed_[origin + steps_.first], horizon(), &block_observed_[i * horizon()]);
    }
    visit({{block_rows_.data(), count, width}, {block_observed_.data(), count, horizon()}});
  }
}

}  // namespace tidegate::regression
