#pragma once

#include <vector>

namespace footplant {

/// Normal equations whose matrix is zero beyond `width` places from its diagonal. A solve is linear in their number.
/// Eigen has no banded solver, and its sparse Cholesky spends most of its time on indices that a band does not need.
class BandSystem {
public:
    BandSystem(int size, int width);

    /// Row `row` of the upper half of the matrix, from its diagonal on.
    [[nodiscard]] double* row(int row) { return &matrix_[static_cast<std::size_t>(row) * (width_ + 1)]; }
    [[nodiscard]] double& sum(int row) { return sums_[row]; }

    /// Solves by an LDLᵀ factorisation in place, and leaves the system empty for the next. The matrix must be
    /// positive definite.
    [[nodiscard]] std::vector<double> solve();

private:
    int size_;
    int width_;
    std::vector<double> matrix_;  // With `width_` spare rows, as has `sums_`, so that the last need no special case.
    std::vector<double> sums_;
};

}  // namespace footplant
