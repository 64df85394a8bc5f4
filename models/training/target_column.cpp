#include <tidegate/models/training/target_column.hpp>

#include <algorithm>

namespace tidegate {

std::vector<float> column_of(const Tensor& table, Index column) {
  const float* cells = table.values().data() + column;
  const Index width = table.size(1);
  std::vector<float> values(table.size(0));
  for (Index row = 0; row < std::ssize(values); ++row) values[row] = cells[row * width];
  return values;
}

std::vector<float> target_column(const Tensor& table, const Model& model, Index target,
                                 const kernels::BackendPtr& backend) {
  std::vector<float> values = column_of(table, target);
  const std::string& kind = model.settings().model.transform;
  if (kind == "none" || !Transform::suits(model.schema())) return values;
  const Index count = std::ssize(values), piece = std::min<Index>(count, 4096);
  const Tensor from = placeholder({1, piece}),
               to = Transform(kind, {.columns = {model.schema().columns[target]}}).apply(from);
  Program program(place({}, backend), {.outputs = {to}});
  values.resize((count + piece - 1) / piece * piece);
  for (Index first = 0; first < count; first += piece) {
    program.write(from, std::span(values).subspan(first, piece));
    program.run();
    program.read(to, std::span(values).subspan(first, piece));
  }
  return values;
}

}  // namespace tidegate
