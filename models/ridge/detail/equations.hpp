#pragma once

#include <tidegate/models/detail/doubles.hpp>

namespace tidegate::regression {

/// The upper Cholesky factor of a Gram matrix with a penalty on its diagonal.
Matrix factor_of(Matrix gram, double penalty);

/// One target's penalised normal equations. The factor of the shared features comes first, and serves every
/// target. That of the target's own features continues it, and its leading blocks serve every lookback.
class Equations {
 public:
  /// `with_own` is the Gram matrix's columns of the own features, down to its diagonal. The shared features
  /// that are `left_out` get no weight. It refers to `shared_factor`.
  Equations(const Matrix& shared_factor, const ConstView& with_own, const std::vector<Index>& left_out,
            double penalty);

  /// Rounding in the Gram matrix can outweigh a small penalty. Solutions are then not finite.
  bool is_sound() const { return (own_factor_.diagonal().array() > 0).all(); }
  /// Side by side, the solutions that read only the first so many features; the others' rows are zero.
  Matrix solve(const ConstView& moments, const std::vector<Index>& counts) const;

 private:
  Matrix whitened(Matrix of_shared) const;

  const Matrix& shared_factor_;
  /// Orthonormal columns. To take them out of whitened ones is to solve without the features left out.
  Matrix left_out_;
  Matrix cross_, own_factor_;
};

}  // namespace tidegate::regression
