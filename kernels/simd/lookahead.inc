// Memory that will be wanted soon. A product asks the cache for one line of it with each step of its inner
// loop, so that it arrives while the product computes. Asked for all at once, it would stall the processor.

/// Cache lines that are evenly spaced.
struct Lines {
  const float* first;
  Index stride, count;
};

class Lookahead {
 public:
  /// An absent array is ignored.
  TIDEGATE_MATH void add(ConstRows rows, Index count, Index width) {
    if (rows.data == nullptr || count <= 0) return;
    const Index lines = ceil_div(width, kLine);
    if (rows.stride < width + 2 * kLine) {
      arrays_[added_++] = {{rows.data, kLine, ceil_div((count - 1) * rows.stride + width, kLine)}, 0, 1};
    } else if (lines >= count) {
      arrays_[added_++] = {{rows.data, kLine, lines}, rows.stride, count};
    } else {
      arrays_[added_++] = {{rows.data, rows.stride, count}, kLine, lines};
    }
  }

  TIDEGATE_MATH Lines take(Index most) {
    if (array_ == added_) return {};
    Array& array = arrays_[array_];
    const Lines& run = array.run;
    const Lines taken{run.first + taken_ * run.stride, run.stride, std::min(most, run.count - taken_)};
    if ((taken_ += taken.count) == run.count) {
      taken_ = 0;
      array.run.first += array.run_stride;
      if (--array.runs == 0) ++array_;
    }
    return taken;
  }

 private:
  /// Runs go along the array's longer side, since a tile takes from only one.
  struct Array {
    Lines run;
    Index run_stride, runs;
  };

  std::array<Array, 8> arrays_;
  Index added_ = 0, array_ = 0, taken_ = 0;
};
