#pragma once

#include <tidegate/tidegate.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/model.hpp>
#include <tidegate/models/trace.hpp>

struct tidegate_model {
  tidegate::Model model;
};

namespace tidegate::c {

inline thread_local char last_error[1024];

/// Keeps the message for tidegate_last_error, without allocating.
inline tidegate_status fail(tidegate_status status, std::string_view message) noexcept {
  const size_t length = std::min(message.size(), sizeof last_error - 1);
  *std::copy_n(message.begin(), length, last_error) = '\0';
  return status;
}

/// Runs the body of a C function, from which no exception may escape.
template <typename Body>
tidegate_status guarded(Body body) noexcept {
  try {
    body();
    return TIDEGATE_OK;
  } catch (const InputError& error) {
    return fail(TIDEGATE_BAD_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(TIDEGATE_OUT_OF_MEMORY, "Out of memory.");
  } catch (const std::exception& error) {
    return fail(TIDEGATE_FAILED, error.what());
  }
}

template <typename T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is NULL.");
  return pointer;
}

/// Where a call puts its result, which is NULL until then.
template <typename T>
T*& result_in(T** pointer) {
  return *required(pointer, "The result's address") = nullptr;
}

// These refer to their argument.

inline std::vector<const char*> c_texts(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  std::ranges::transform(texts, pointers.begin(), [](const std::string& text) { return text.c_str(); });
  return pointers;
}

inline tidegate_band c_band(const Band& band) { return {band.level, band.low.data(), band.high.data()}; }

}  // namespace tidegate::c
