#include <tidegate/bench/support/replay.hpp>

#include <tidegate/core/program.hpp>

namespace tidegate::bench {
namespace {

class TimedProgram : public Program {
 public:
  using Program::Program;

  int threads() const { return static_cast<int>(slice_results().slices); }

  /// A GPU may return before it is done, and a download waits for it.
  void run_and_wait() {
    run();
    read_state();
  }
};

Contender on_cpu(const std::string& name, const Recorder& record, Form form, const std::string& backend) {
  return {name, [=](const Task& task, int threads) {
            return replay(record(form, task), task.pass, kernels::cpu_backend(backend, threads));
          }};
}

}  // namespace

Attempt replay(const Recording& recording, Pass pass, const kernels::BackendPtr& backend) {
  const Tensor output = recording.output, output_gradient = placeholder(output.shape());
  ProgramOptions options{.outputs = {output}};
  std::vector<Tensor> differentiated;
  if (pass == Pass::training) {
    options.seeds = {{output, output_gradient}};
    for (const Recording::Input& input : recording.inputs) differentiated.push_back(input.placeholder);
    differentiated.append_range(recording.parameters);
  }
  const auto program = std::make_shared<TimedProgram>(place(recording.parameters, backend), options);
  for (const auto& [tensor, values] : recording.inputs) program->write(tensor, values);
  program->write(output_gradient, recording.output_gradient);

  const auto results = [=] {
    Results arrays{program->values(output)};
    for (const Tensor& leaf : differentiated) arrays.push_back(program->gradient(leaf));
    return arrays;
  };
  return {[=] { program->run_and_wait(); }, results, program->threads()};
}

std::vector<Contender> cpu_contenders(const Recorder& record) {
  const std::vector<std::string> backends = kernels::cpu_backend_names();
  std::vector<Contender> list{on_cpu("composed", record, Form::composed, backends.front()),
                              on_cpu("eigen", record, Form::fused, "eigen")};
  for (const std::string& name : backends) {
    if (name.starts_with("simd")) list.push_back(on_cpu(name, record, Form::fused, name));
  }
  return list;
}

Contender float64_oracle(const Recorder& record) {
  return on_cpu("float64", record, Form::fused, "eigen-f64");
}

}  // namespace tidegate::bench
