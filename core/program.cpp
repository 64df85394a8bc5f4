#include <tidegate/core/program.hpp>

#include <fmt/format.h>

#include <limits>
#include <stdexcept>

#include <tidegate/core/detail/slice_lowering.hpp>
#include <tidegate/core/detail/transfer.hpp>

namespace tidegate {
namespace {

Index slices_for(Index batch, const Weights& weights) {
  // Fewer rows than this leave a product's tiles part empty, and more threads then gain little. With many
  // weights, a second thread pays all the same.
  constexpr Index kRowsWorthAThread = 8, kManyWeights = 50'000;
  const Index least = batch > 1 && weights.size() >= kManyWeights ? 2 : 1;
  return std::min<Index>(weights.backend().threads(), std::max(least, (batch - 1) / kRowsWorthAThread + 1));
}

}  // namespace

IndexFeed::IndexFeed(Index batch, Index most_batches) : tensor_(placeholder({batch})) {
  tensor_.value().feed = {batch * most_batches, std::numeric_limits<int32_t>::min(),
                          std::numeric_limits<int32_t>::max()};
}

struct Program::Parts {
  Parts(WeightsPtr shared_weights, const ProgramOptions& options)
      : weights(std::move(shared_weights)),
        outputs(options.outputs),
        graph(outputs, options.seeds),
        memory{weights->backend()},
        slices(graph.separable && options.sliced ? slices_for(graph.batch, *weights) : 1) {
    memory.state = static_cast<kernels::StepState*>(memory.allocate_bytes(sizeof(kernels::StepState)));
    if (!graph.seeds.empty()) flat_gradients = memory.allocate(slices * weights->size());
    for (const Tensor& leaf : graph.leaves) house_leaf(leaf);
    for (const Tensor& output : outputs) {
      if (!memory.values.contains(&output.value())) memory.values[&output.value()] = home_for(output);
    }
    for (Index slice = 0; slice < slices; ++slice) {
      const Index first = graph.batch * slice / slices, end = graph.batch * (slice + 1) / slices;
      passes.push_back(lower_slice(graph, memory, {slice, first, end - first}, options.training));
    }
    packing.resize(slices);
    for (size_t i = 0; i < memory.packing.size(); ++i) packing[i % slices].push_back(memory.packing[i]);
    pack = backend().compile({packing});
    step = backend().compile({passes, {{kernels::EndStep{memory.state}}}});
  }

  const kernels::Backend& backend() const { return memory.backend; }

  Home home_for(const Tensor& result) {
    if (result.value().role == BatchRole::batched) return {memory.allocate(result.count())};
    return {memory.allocate(slices * result.count()), result.count()};
  }

  void house_leaf(const Tensor& leaf) {
    const Value& value = leaf.value();
    void*& data = memory.values[&value].data;
    if (const auto offset = weights->offset_of(leaf)) {
      data = memory.advance(weights->data(), *offset);
      if (flat_gradients != nullptr) {
        memory.gradients[&value] = {memory.advance(flat_gradients, *offset), weights->size()};
      }
      return;
    }
    if (value.feed) {
      data = memory.allocate_bytes(value.feed->capacity * sizeof(int32_t));
      batches_fed[&value] = 0;
    } else if (value.values && backend().on_host() && backend().real_bytes() == sizeof(float)) {
      // A table of data can be most of the process's memory, so it is shared where possible.
      memory.owned.push_back(std::const_pointer_cast<std::vector<float>>(value.values));
      data = const_cast<float*>(value.values->data());
    } else {
      data = memory.allocate(leaf.count());
      if (value.values) upload_reals(backend(), data, *value.values);
    }
    if (graph.differentiated.contains(&leaf.node())) memory.gradients[&value] = home_for(leaf);
  }

  const Home& output_home(const Tensor& output) const {
    const auto found = memory.values.find(&output.value());
    if (found == memory.values.end()) expect(false, "Program", "one of its outputs", {output});
    return found->second;
  }

  std::vector<double> sum_of_slices(const Home& home, Index count, bool partial) const {
    std::vector<double> sum(count), part(count);
    for (Index slice = 0; slice < (partial ? slices : 1); ++slice) {
      download_reals<double>(backend(), part, memory.advance(home.data, slice * home.slice_stride));
      std::ranges::transform(sum, part, sum.begin(), std::plus());
    }
    return sum;
  }

  WeightsPtr weights;
  std::vector<Tensor> outputs;
  Graph graph;
  ProgramMemory memory;
  Index slices;
  void* flat_gradients = nullptr;
  kernels::Phase packing, passes;
  kernels::Executable pack, step;
  /// An update packs as part of its step; any other program packs only when the weights have changed.
  bool updates = false;
  std::optional<uint64_t> packed_version;
  std::unordered_map<const Value*, Index> batches_fed;
  Index batches_taken = 0;
};

Program::Program(WeightsPtr weights, const ProgramOptions& options)
    : parts_(std::make_unique<Parts>(std::move(weights), options)) {
  write_state({.seed = options.dropout_seed});
}

Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

void Program::write(const Tensor& placeholder, std::span<const float> values) {
  const Value& value = placeholder.value();
  if (!placeholder.node().is_leaf() || value.values || value.feed ||
      std::ssize(values) != placeholder.count()) {
    expect(false, "write", fmt::format("a placeholder of {} elements", values.size()), {placeholder});
  }
  const auto found = parts_->memory.values.find(&value);
  if (found != parts_->memory.values.end()) upload_reals(parts_->backend(), found->second.data, values);
}

void Program::write(const IndexFeed& feed, std::span<const int32_t> rows) {
  const Value& value = feed.tensor().value();
  if (!value.feed || !parts_->batches_fed.contains(&value)) return;
  const FeedLimits limits = *value.feed;
  const auto in_table = [&](int32_t row) { return row >= limits.lowest && row <= limits.highest; };
  if (std::ssize(rows) > limits.capacity || rows.size() % value.shape[0] != 0 ||
      !std::ranges::all_of(rows, in_table)) {
    throw std::invalid_argument(
        fmt::format("write: expected up to {} rows from {} to {}, in whole batches of {}", limits.capacity,
                    limits.lowest, limits.highest, value.shape[0]));
  }
  parts_->backend().upload(parts_->memory.values.at(&value).data, rows.data(), rows.size_bytes());
  parts_->batches_fed[&value] = std::ssize(rows) / value.shape[0];
  parts_->batches_taken = 0;
  kernels::StepState state = read_state();
  state.cursor = 0;
  write_state(state);
}

void Program::run() {
  Parts& parts = *parts_;
  for (const auto& [feed, batches] : parts.batches_fed) {
    if (parts.batches_taken >= batches)
      throw std::logic_error("run: an index feed has no batch left; write more");
  }
  ++parts.batches_taken;
  if (parts.updates) {
    parts.weights->mark_changed();
  } else if (parts.packed_version != parts.weights->version()) {
    parts.packed_version = parts.weights->version();
    parts.pack();
  }
  parts.step();
}

void Program::read(const Tensor& output, std::span<float> to) const {
  if (std::ssize(to) != output.count())
    expect(false, "read", fmt::format("{} elements", to.size()), {output});
  if (output.value().role == BatchRole::summed) {
    std::ranges::copy(values(output), to.begin());
  } else {
    download_reals(parts_->backend(), to, address_of(output));
  }
}

std::vector<double> Program::values(const Tensor& output) const {
  return parts_->sum_of_slices(parts_->output_home(output), output.count(),
                               output.value().role == BatchRole::summed);
}

std::vector<double> Program::gradient(const Tensor& leaf) const {
  expect(leaf.node().is_leaf() && leaf.node().needs_gradient, "gradient", "a leaf that needs one", {leaf});
  const auto found = parts_->memory.gradients.find(&leaf.value());
  if (found == parts_->memory.gradients.end()) return std::vector<double>(leaf.count());
  // An update has already added the slices into the first.
  const bool partial =
      leaf.value().role != BatchRole::batched && !(parts_->updates && parts_->weights->offset_of(leaf));
  return parts_->sum_of_slices(found->second, leaf.count(), partial);
}

Program::SliceResults Program::slice_results() const {
  return {parts_->slices, parts_->flat_gradients, parts_->memory.state};
}

const void* Program::address_of(const Tensor& output) const { return parts_->output_home(output).data; }

void* Program::allocate_bytes(size_t bytes) { return parts_->memory.allocate_bytes(bytes); }

void Program::end_with_update(const kernels::Schedule& update) {
  kernels::Schedule schedule{parts_->packing, parts_->passes};
  schedule.append_range(update);
  parts_->step = parts_->backend().compile(std::move(schedule));
  parts_->updates = true;
}

kernels::StepState Program::read_state() const {
  kernels::StepState state;
  parts_->backend().download(&state, parts_->memory.state, sizeof state);
  return state;
}

void Program::write_state(const kernels::StepState& state) {
  parts_->backend().upload(parts_->memory.state, &state, sizeof state);
}

}  // namespace tidegate
