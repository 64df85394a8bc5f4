#include <tidegate/models/ridge/detail/equations.hpp>

namespace tidegate::regression {
namespace {

Matrix whitened_directions(const Matrix& factor, const std::vector<Index>& features) {
  Matrix directions = Matrix::Zero(factor.rows(), std::ssize(features));
  for (Index i = 0; i < directions.cols(); ++i) directions(features[i], i) = 1;
  substitute_forward(factor, directions);
  for (Index i = 0; i < directions.cols(); ++i) {
    for (Index j = 0; j < i; ++j)
      directions.col(i) -= directions.col(j).dot(directions.col(i)) * directions.col(j);
    directions.col(i).normalize();
  }
  return directions;
}

}  // namespace

Matrix factor_of(Matrix gram, double penalty) {
  gram.diagonal().array() += penalty;
  factorize(gram);
  return gram;
}

Equations::Equations(const Matrix& shared_factor, const ConstView& with_own,
                     const std::vector<Index>& left_out, double penalty)
    : shared_factor_(shared_factor),
      left_out_(whitened_directions(shared_factor, left_out)),
      cross_(whitened(with_own.topRows(shared_factor.rows()))) {
  Matrix unexplained = with_own.bottomRows(with_own.cols());
  subtract_gram(unexplained, cross_);
  own_factor_ = factor_of(std::move(unexplained), penalty);
}

Matrix Equations::whitened(Matrix of_shared) const {
  substitute_forward(shared_factor_, of_shared);
  Matrix against = Matrix::Zero(left_out_.cols(), of_shared.cols());
  subtract_transposed_product(against, left_out_, of_shared);
  against *= -1;
  subtract_product(of_shared, left_out_, against);
  return of_shared;
}

Matrix Equations::solve(const ConstView& moments, const std::vector<Index>& counts) const {
  const Index shared = cross_.rows(), steps = moments.cols();
  const Matrix of_shared = whitened(moments.topRows(shared));
  Matrix of_own = moments.bottomRows(cross_.cols());
  subtract_transposed_product(of_own, cross_, of_shared);
  substitute_forward(own_factor_, of_own);

  Matrix solutions = Matrix::Zero(moments.rows(), std::ssize(counts) * steps);
  for (Index i = 0; i < std::ssize(counts); ++i) {
    const Index count = counts[i] - shared;
    View own = solutions.block(shared, i * steps, count, steps),
         rest = solutions.block(0, i * steps, shared, steps);
    own = of_own.topRows(count);
    substitute_back(own_factor_.topLeftCorner(count, count), own);
    if (shared == 0) continue;
    rest = of_shared;
    subtract_product(rest, cross_.leftCols(count), own);
  }
  substitute_back(shared_factor_, solutions.topRows(shared));
  return solutions;
}

}  // namespace tidegate::regression
