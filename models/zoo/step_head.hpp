#pragma once

#include <tidegate/models/zoo/zoo.hpp>

namespace tidegate {

/// Squeezes what lies beyond two deviations, so that a spike does not drown the other inputs.
Tensor soft_clip(const Tensor& x);

/// A head that forecasts every step of every target with one small network. That reads the window's summary,
/// the step's known columns, and the target at the same point of earlier seasons, and it says how much of
/// each of those values to add. Sharing weights across steps lets it learn from little data.
class StepHead {
 public:
  /// With `per_target`, the summary is that many numbers for each target in turn.
  StepHead(Parameters& parameters, const NetworkSize& size, Index width, Index summary_width,
           bool per_target);

  Tensor operator()(const Tensor& summary, const NetworkInput& input) const;
  std::vector<Linear> last_layers() const { return {output_, direct_}; }

 private:
  /// `count` cycles of `period` steps, the last of which ends at the origin.
  struct Cycles {
    Index period, count;
  };

  static std::vector<Cycles> cycles_to_read(const NetworkSize& size);
  bool has_statistics() const { return cycles_.size() > 1 && cycles_[1].count > 2; }
  /// [batch, targets, earlier_, horizon]. The steps come last, since long rows suit the vector kernels.
  Tensor earlier_values(const Tensor& targets) const;
  /// The known columns, and the overtones of the calendar's waves, in the same layout.
  Tensor known_columns(const Tensor& future) const;

  NetworkSize size_;
  std::vector<Cycles> cycles_;
  Index earlier_, summaries_;
  Linear context_, direct_, step_, hidden_, output_;
  Tensor position_;
};

}  // namespace tidegate
