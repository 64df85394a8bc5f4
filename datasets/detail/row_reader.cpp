#include <tidegate/datasets/detail/characters.hpp>
#include <tidegate/datasets/detail/messages.hpp>
#include <tidegate/datasets/detail/number_text.hpp>
#include <tidegate/datasets/detail/row_reader.hpp>
#include <tidegate/datasets/detail/scaling.hpp>

namespace tidegate::detail {
namespace {

int slot_of(std::string_view label, const InputColumn& input) {
  const auto found = std::ranges::find_if(input.vocabulary, [&](const std::string& entry) {
    return equals_in_lower_case(without_full_stop(label), entry);
  });
  return found == input.vocabulary.end() ? 0 : static_cast<int>(found - input.vocabulary.begin()) + 1;
}

int slot_of(Cell cell, const InputColumn& input) {
  const int slot = slot_of(cell.text, input);
  if (slot > 0 || std::isnan(cell.number)) return slot;
  char digits[32];
  return slot_of(std::string_view(digits, fmt::format_to(digits, "{}", cell.number)), input);
}

}  // namespace

RowReader::RowReader(const Schema& schema, std::span<const Scale> scales, int first_input, int inputs)
    : inputs_(std::span(schema.columns).subspan(first_input, inputs)),
      scales_(scales.subspan(first_input, inputs)),
      missing_(schema.read_options.missing, ','),
      values_(inputs) {
  for (const InputColumn& input : inputs_) {
    cell_of_input_.push_back(std::ranges::find(columns_, input.source) - columns_.begin());
    if (cell_of_input_.back() == columns_.size()) columns_.push_back(input.source);
  }
}

std::span<const double> RowReader::read(std::span<const Cell> row) {
  if (row.size() != columns_.size()) {
    refuse("A row has {}, and the model reads {}: '{}'.", counted(std::ssize(row), "cell"), columns_.size(),
           fmt::join(columns_, "', '"));
  }
  for (size_t i = 0; i < inputs_.size(); ++i)
    values_[i] = value_of(row[cell_of_input_[i]], inputs_[i], scales_[i]);
  return values_;
}

double RowReader::value_of(Cell cell, const InputColumn& input, const Scale& scale) const {
  cell.text = trimmed(cell.text);
  if (!cell.text.empty()) cell.number = parse_plain_number(cell.text).value_or(NAN);
  const bool is_number = std::isfinite(cell.number);
  if (is_number ? missing_.has(cell.number) : missing_.has(cell.text)) return NAN;
  if (takes_labels(input)) return slot_of(cell, input);

  const std::optional<double> value = is_number ? cell.number : word_as_number(cell.text, input.form, true);
  if (!value) refuse("Column '{}': '{}' is {}.", input.source, cell.text, why_no_number(input.form));
  if (!is_within(input.limits, *value)) return NAN;
  const double formed = in_form(*value, input.form);
  if (!can_scale(formed, scale)) refuse("Column '{}': {} is too large to scale.", input.source, *value);
  return formed;
}

bool takes_labels(const InputColumn& input) {
  using Form = InputColumn::Form;
  return input.kind == InputColumn::Kind::category || input.form == Form::label || input.form == Form::mark;
}

}  // namespace tidegate::detail
