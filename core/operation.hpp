#pragma once

// What it takes to define an operation: output shapes, and two functions that emit kernel calls.

#include <functional>
#include <initializer_list>
#include <map>
#include <optional>

#include <tidegate/core/tensor.hpp>
#include <tidegate/kernels/backend.hpp>

namespace tidegate {

/// The buffers of one operation in one slice of the batch. Asking for a buffer is what keeps it alive, and
/// the addresses are only for kernel calls: an operation is lowered twice, and the first time they are
/// dummies.
class Lowering {
 public:
  virtual ~Lowering() = default;

  /// Shapes within this slice.
  virtual Shape input_shape(size_t input) const = 0;
  virtual Shape output_shape(size_t output) const = 0;
  /// The whole batch's size, and where this slice starts in it.
  virtual Index batch() const = 0;
  virtual Index first_row() const = 0;

  /// Null for an input that was left out, and for an output that nobody reads.
  virtual void* input(size_t input) = 0;
  virtual void* output(size_t output) = 0;
  /// Null for an output that no gradient reaches.
  virtual const void* output_gradient(size_t output) = 0;
  virtual bool wants_gradient(size_t input) const = 0;
  /// A buffer to overwrite, or null if none is wanted. Contributions from several readers are added
  /// afterwards.
  virtual void* input_gradient(size_t input) = 0;

  /// The first output is the first input, or an input's gradient is the first output's, with no copy.
  virtual void pass_value() = 0;
  virtual void pass_gradient(size_t input) = 0;

  /// Lives until this function returns.
  virtual void* scratch(Index count) = 0;
  /// The same buffer in both passes, or null when there will be no backward pass.
  virtual void* saved(Index count) = 0;
  virtual bool has_backward() const = 0;
  /// The result of the packing call that `pack` makes for a given destination. Weights are packed once per
  /// update for all slices and operations that name the same inputs and layout.
  virtual const void* packed(std::initializer_list<size_t> inputs, int layout,
                             const std::function<kernels::Call(void*)>& pack) = 0;

  /// A dropout mask, of rate zero outside training, for `count` elements of this slice that follow the rows
  /// of the first input.
  virtual kernels::Mask mask(float rate, Index count) const = 0;
  virtual const kernels::StepState* state() const = 0;
  virtual const kernels::Backend& backend() const = 0;
  virtual void emit(kernels::Call call) = 0;

  /// For kernels that always write this gradient.
  void* input_gradient_or_scratch(size_t input) {
    return wants_gradient(input) ? input_gradient(input) : scratch(element_count(input_shape(input)));
  }

  /// Emits a call with the scratch that the back end wants for it.
  template <class Call>
  void emit_with_scratch(Call call) {
    call.scratch = scratch(backend().workspace(call).scratch);
    emit(call);
  }
};

/// How a tensor relates to the slices that a batch is cut into.
enum class BatchRole {
  shared,   ///< every slice sees all of it
  batched,  ///< every slice has its own rows of the first axis
  summed,   ///< every slice has a partial sum
};

/// The arguments of an operation that are neither tensors nor evident from their shapes.
using Attributes = std::map<std::string, double>;

struct Operation {
  std::string name;
  std::vector<Tensor> inputs;
  std::vector<Shape> outputs;
  std::function<void(Lowering&)> forward, backward;
  /// The first axis of this many leading inputs runs along that of the outputs. The others are weights.
  size_t row_inputs = 1;
  /// Whether batch rows stay apart, where the rule above cannot tell. If not, the batch is one slice.
  std::optional<bool> keeps_rows_apart;
  /// Whether the operation sums over the first axis.
  bool sums_rows = false;
  /// Whether it must run once on the whole batch, whatever its inputs.
  bool runs_once = false;
  /// With the name, the inputs and the outputs, all that an exporter needs to compute it elsewhere.
  Attributes attributes;
};

/// Records the operation, and runs it if every input holds values.
std::vector<Tensor> apply(Operation operation);
std::vector<Tensor> apply(Operation operation, Attributes attributes);

/// Throws std::invalid_argument with "operation: expected ..., got <shapes>" unless `holds`.
void expect(bool holds, const std::string& operation, const std::string& expected,
            const std::vector<Tensor>& got);

void expect_dropout_rate(const std::string& operation, double rate);

/// An axis counted from the start; a negative one counts from the end.
Index resolve_axis(const std::string& operation, const Tensor& tensor, Index axis);

/// The row numbers that an index feed may hold, and how many.
struct FeedLimits {
  Index capacity, lowest, highest;
};

struct Value {
  Shape shape;
  BatchRole role = BatchRole::shared;
  std::shared_ptr<const std::vector<float>> values;
  std::vector<float> gradient;
  std::optional<FeedLimits> feed;
};

/// An applied operation, or a leaf when it has no forward function.
struct Node {
  Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  void note_assignment();
  bool is_leaf() const { return !operation.forward; }

  Operation operation;
  std::vector<Value> outputs;
  bool needs_gradient = false;
  bool mixes_rows = false;
  /// The sequence number at which a leaf was last assigned to.
  uint64_t assigned = 0;
  /// Grows with every node made, so it orders any graph.
  uint64_t sequence;
};

}  // namespace tidegate
