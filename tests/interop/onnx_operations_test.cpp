#include <fmt/format.h>

#include <fstream>
#include <set>

#include <tidegate/core/support/error.hpp>
#include <tidegate/interop/onnx/translator.hpp>
#include <tidegate/tests/support/cases.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

using namespace tidegate;
using namespace tidegate::testing;

namespace {

Shape row_of(const Tensor& tensor) { return {tensor.shape().begin() + 1, tensor.shape().end()}; }

template <class T>
void write_array(const std::filesystem::path& file, const std::vector<T>& values) {
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

/// The graph, its inputs, and its outputs in float64.
void write_case(const Problem& problem, const std::filesystem::path& folder) {
  create_directory(folder);
  onnx::Writer writer;
  onnx::Translator translator(writer);
  for (int number = 0; const auto& [tensor, values] : problem.placeholders()) {
    const onnx::Name name =
        writer.input(fmt::format("input{}", number++), onnx::Element::float32, row_of(tensor));
    translator.bind(tensor, name);
    write_array(folder / name, values);
  }
  const std::vector<onnx::Name> results = translator.translate(problem.outputs);
  const Problem::Result expected = problem.solve(kernels::cpu_backend("eigen-f64", 1), false);
  for (size_t i = 0; i < results.size(); ++i) {
    const onnx::Name name = fmt::format("output{}", i);
    writer.output(name, results[i], row_of(problem.outputs[i]));
    write_array(folder / name, expected.outputs[i]);
  }
  std::ofstream(folder / "model.onnx", std::ios::binary) << writer.serialize();
}

bool grows_with_the_batch(const Tensor& output) {
  return output.value().role == BatchRole::batched && Graph({output}, {}).separable;
}

void export_alone(const Tensor& input, const Tensor& output) {
  onnx::Writer writer;
  onnx::Translator translator(writer);
  translator.bind(input, "x");
  translator.translate({output});
}

}  // namespace

TEST_CASE("ONNX Runtime agrees with float64 on every operation, at another batch size") {
  const ScratchFolder folder;
  std::set<std::string> covered;
  for (const Case& family : operation_cases()) {
    // It reads a table, which an exported model does not have.
    if (family.name == "gather") continue;
    for (int draw = 0; draw < std::min(family.draws, 10); ++draw) {
      Problem problem = family.problem(draw);
      std::erase_if(problem.outputs, std::not_fn(grows_with_the_batch));
      if (problem.outputs.empty()) continue;
      write_case(problem, folder / fmt::format("{} {}", family.name, draw));
      const Graph graph(problem.outputs, {});
      for (const Node* node : graph.operations) covered.insert(node->operation.name);
    }
  }
  for (const onnx::Rules& rules : {onnx::basic_rules(), onnx::layer_rules()}) {
    for (const auto& rule : rules) {
      CAPTURE(rule.first);
      CHECK(covered.contains(rule.first));
    }
  }
  const std::string check = fmt::format("'{}' '{}/tests/interop/onnx_checks.py' '{}'*", TIDEGATE_TEST_PYTHON,
                                        TIDEGATE_SOURCE_DIR, (folder / "").string());
  // NOLINTNEXTLINE(bugprone-command-processor): the test wrote the command
  CHECK(std::system(check.c_str()) == 0);
}

TEST_CASE("what ONNX cannot hold is refused by name") {
  const Tensor x = placeholder({7, 4});
  const auto callback = [&](const char* name) { return custom({name, [](auto, auto) {}}, {x}, x.shape()); };
  CHECK_THROWS_WITH(export_alone(x, callback("my_filter")), mentions("'my_filter'"));
  CHECK_THROWS_AS(export_alone(x, callback("relu")), InputError);
  CHECK_THROWS_WITH(export_alone(x, x - mean(x, 0)), mentions("'sum'") && mentions("batch"));
  CHECK_THROWS_WITH(export_alone(x, reshape(x, {4, 7})), mentions("'reshape'"));
}
