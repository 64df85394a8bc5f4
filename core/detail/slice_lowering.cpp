#include <tidegate/core/detail/slice_lowering.hpp>

#include <algorithm>
#include <utility>

#include <tidegate/core/detail/arena_plan.hpp>

namespace tidegate {
namespace {

/// A home, or else a block of the arena.
struct Buffer {
  void* home = nullptr;
  size_t block = 0;
};

/// One walk over the graph. The first, with no arena, notes when each block is used; the second emits the
/// calls.
class SliceLowering final : public Lowering {
 public:
  SliceLowering(const Graph& graph, ProgramMemory& memory, Slice slice, bool training,
                std::vector<ArenaBlock>& blocks, void* arena)
      : graph_(graph), memory_(memory), slice_(slice), training_(training), blocks_(blocks), arena_(arena) {}

  kernels::Lane lower() {
    for (const Tensor& leaf : graph_.leaves) {
      if (const auto home = home_in(memory_.values, leaf.value())) values_[&leaf.value()] = *home;
    }
    for (site_ = 0; site_ < graph_.operations.size(); ++site_, ++tick_) node().operation.forward(*this);
    for (const auto& [tensor, gradient] : graph_.seeds) {
      if (tensor.node().needs_gradient) add_gradient(tensor.value(), values_.at(&gradient.value()));
    }
    while (site_-- > 0) {
      ++tick_;
      if (!graph_.differentiated.contains(&node())) continue;
      node().operation.backward(*this);
      for (const auto& [value, contribution] : std::exchange(contributions_, {}))
        add_gradient(*value, contribution);
    }
    return std::move(calls_);
  }

  Shape input_shape(size_t input) const override { return shape_of(input_value(input)); }
  Shape output_shape(size_t output) const override { return shape_of(node().outputs[output]); }
  Index batch() const override { return graph_.batch; }
  Index first_row() const override { return slice_.first_row; }

  void* input(size_t input) override {
    return node().operation.inputs[input] ? use(values_.at(&input_value(input))) : nullptr;
  }

  void* output(size_t output) override {
    const Value& value = node().outputs[output];
    if (!graph_.read.contains(&value)) return nullptr;
    if (!values_.contains(&value)) {
      const auto home = home_in(memory_.values, value);
      values_[&value] = home ? *home : new_block(count_of(value));
    }
    return use(values_[&value]);
  }

  const void* output_gradient(size_t output) override {
    const auto found = gradients_.find(&node().outputs[output]);
    return found != gradients_.end() ? use(found->second) : nullptr;
  }

  bool wants_gradient(size_t input) const override {
    const Tensor& tensor = node().operation.inputs[input];
    return tensor && graph_.differentiated.contains(&tensor.node());
  }

  void* input_gradient(size_t input) override {
    if (!wants_gradient(input)) return nullptr;
    const Value& value = input_value(input);
    const auto home = home_in(memory_.gradients, value);
    if (home && gradients_.try_emplace(&value, *home).second) return home->home;
    return use(contributions_.emplace_back(&value, new_block(count_of(value))).second);
  }

  void pass_value() override {
    const Value& value = node().outputs[0];
    if (memory_.values.contains(&value)) {
      emit(copy(input(0), output(0), count_of(value)));
    } else {
      values_[&value] = values_.at(&input_value(0));
    }
  }

  void pass_gradient(size_t input) override {
    if (wants_gradient(input))
      contributions_.emplace_back(&input_value(input), gradients_.at(&node().outputs[0]));
  }

  void* scratch(Index count) override { return use(new_block(count)); }

  void* saved(Index count) override {
    if (!has_backward()) return nullptr;
    if (!saved_.contains(&node())) saved_[&node()] = new_block(count);
    return use(saved_[&node()]);
  }

  bool has_backward() const override { return graph_.differentiated.contains(&node()); }

  const void* packed(std::initializer_list<size_t> inputs, int layout,
                     const std::function<kernels::Call(void*)>& pack) override {
    const Index count = backend().workspace(pack(nullptr)).packed;
    if (count == 0) return nullptr;
    std::vector<const Value*> sources;
    for (const size_t input : inputs) {
      sources.push_back(&input_value(input));
      if (node().operation.inputs[input].node().is_leaf() && sources.back()->values) continue;
      void* computed_weights = scratch(count);
      emit(pack(computed_weights));
      return computed_weights;
    }
    void*& shared = memory_.packed[{sources, layout}];
    if (shared == nullptr) {
      shared = memory_.allocate(count);
      memory_.packing.push_back(pack(shared));
    }
    return shared;
  }

  kernels::Mask mask(float rate, Index count) const override {
    const bool batched = input_value(0).role == BatchRole::batched;
    return {memory_.state, training_ ? rate : 0, static_cast<uint32_t>(site_),
            batched ? count / slice_.rows * slice_.first_row : 0};
  }

  const kernels::StepState* state() const override { return memory_.state; }
  const kernels::Backend& backend() const override { return memory_.backend; }
  void emit(kernels::Call call) override { calls_.push_back(std::move(call)); }

 private:
  const Node& node() const { return *graph_.operations[site_]; }
  const Value& input_value(size_t input) const { return node().operation.inputs[input].value(); }
  Index count_of(const Value& value) const { return element_count(shape_of(value)); }

  Shape shape_of(const Value& value) const {
    Shape shape = value.shape;
    if (value.role == BatchRole::batched && !shape.empty()) shape[0] = shape[0] * slice_.rows / graph_.batch;
    return shape;
  }

  std::optional<Buffer> home_in(const std::unordered_map<const Value*, Home>& homes,
                                const Value& value) const {
    const auto found = homes.find(&value);
    if (found == homes.end()) return std::nullopt;
    const auto [data, slice_stride] = found->second;
    const bool by_rows = value.role == BatchRole::batched && !value.feed;
    return Buffer{memory_.advance(data, by_rows ? element_count(value.shape) / graph_.batch * slice_.first_row
                                                : slice_.number * slice_stride)};
  }

  Buffer new_block(Index count) {
    if (arena_ == nullptr) blocks_.push_back({count, tick_, tick_});
    return {.block = blocks_made_++};
  }

  void* use(const Buffer& buffer) {
    if (buffer.home != nullptr) return buffer.home;
    ArenaBlock& block = blocks_[buffer.block];
    block.last_use = tick_;
    return arena_ != nullptr ? memory_.advance(arena_, block.offset) : this;
  }

  static kernels::Strided dense(void* data) { return {data, 0, {0, 0, 0, 1}}; }
  static kernels::Copy copy(void* from, void* to, Index count) {
    return {{1, 1, 1, count}, dense(from), dense(to)};
  }

  /// Blocks may stand for several gradients at once, so only a home is ever added to in place.
  void add_gradient(const Value& value, const Buffer& contribution) {
    const Index count = count_of(value);
    const auto home = home_in(memory_.gradients, value);
    const auto [entry, is_first] = gradients_.try_emplace(&value, home.value_or(contribution));
    if (!is_first) {
      const Buffer sum = home ? *home : new_block(count);
      emit(kernels::Binary{kernels::BinaryOp::add,
                           {1, 1, 1, count},
                           dense(use(entry->second)),
                           dense(use(contribution)),
                           use(sum)});
      entry->second = sum;
    } else if (home) {
      emit(copy(use(contribution), home->home, count));
    }
  }

  const Graph& graph_;
  ProgramMemory& memory_;
  const Slice slice_;
  const bool training_;
  std::vector<ArenaBlock>& blocks_;
  void* const arena_;

  size_t site_ = 0, blocks_made_ = 0;
  Index tick_ = 0;
  std::unordered_map<const Value*, Buffer> values_, gradients_;
  std::unordered_map<const Node*, Buffer> saved_;
  std::vector<std::pair<const Value*, Buffer>> contributions_;
  kernels::Lane calls_;
};

}  // namespace

kernels::Lane lower_slice(const Graph& graph, ProgramMemory& memory, Slice slice, bool training) {
  std::vector<ArenaBlock> blocks;
  SliceLowering(graph, memory, slice, training, blocks, nullptr).lower();
  void* arena = memory.allocate(plan_arena(blocks) + 1);
  return SliceLowering(graph, memory, slice, training, blocks, arena).lower();
}

}  // namespace tidegate
