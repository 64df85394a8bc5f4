#pragma once

#include <stdexcept>

namespace tidegate {

/// A fault in what the user gave: a file, a column or a setting. The message says what to do about it.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tidegate
