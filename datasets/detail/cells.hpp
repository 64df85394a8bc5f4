#pragma once

#include <string>
#include <string_view>

namespace tidegate::detail {

/// The cells of one column, back to back with a NUL after each: no larger than they were in the file.
class Cells {
 public:
  class Iterator {
   public:
    explicit Iterator(const char* start) : cell_(start) {}
    std::string_view operator*() const { return cell_; }
    Iterator& operator++() { return *this = Iterator(cell_.data() + cell_.size() + 1); }
    bool operator==(const Iterator& other) const { return cell_.data() == other.cell_.data(); }

   private:
    std::string_view cell_;
  };

  Iterator begin() const { return Iterator(bytes_.c_str()); }
  Iterator end() const { return Iterator(bytes_.c_str() + bytes_.size()); }

  void push_back(std::string_view cell) {
    bytes_.append(cell);
    bytes_.push_back('\0');
  }
  std::string_view back() const {
    const std::string_view rest(bytes_.data(), bytes_.size() - 1);
    return rest.substr(rest.rfind('\0') + 1);
  }
  void pop_back() { bytes_.resize(bytes_.size() - back().size() - 1); }
  bool all_empty() const { return bytes_.find_first_not_of('\0') == std::string::npos; }
  /// Makes room for `factor` times the cells so far.
  void reserve_times(double factor) { bytes_.reserve(static_cast<size_t>(bytes_.size() * factor)); }
  void release() { std::string().swap(bytes_); }

 private:
  std::string bytes_;
};

}  // namespace tidegate::detail
