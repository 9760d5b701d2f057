#pragma once

#include "footplant/core/motion/signal.h"

namespace footplant {

/// Normal equations whose matrix is zero but for a band about its diagonal, which is as wide as the equations need.
/// A solve is linear in their number. Eigen has no banded solver, and its sparse Cholesky spends most of its time on
/// indices that a band does not need.
class BandSystem {
public:
    /// What one unknown is multiplied by in three equations.
    struct Entry {
        int unknown = 0;
        Vec3 factor;
    };

    /// Starts anew with `size` unknowns, in the memory of the last system. `damping` is added to the diagonal.
    void reset(int size, double damping);

    /// Wishes the sum of `entries`, each of another unknown, to be `target`. Sorts them.
    void add(std::vector<Entry>& entries, const Vec3& target);

    /// Uses up the equations, by an LDLᵀ factorisation in place. An unknown that is in none of them is zero.
    [[nodiscard]] Signal solve();

private:
    /// The rows are kept in pages of so many, each from its diagonal on. One block of that size would be fresh memory.
    static constexpr int page_rows = 1024;

    /// Row `i` of the upper half of the matrix, to be indexed by column less `i`.
    [[nodiscard]] double* row(std::size_t i) { return &pages_[i / page_rows][i % page_rows * width_]; }
    /// Makes the first `rows`. Each is made as it is first needed, when it stays in the cache and mostly has its last
    /// `width`.
    void make_room(int rows, int width);

    int width_ = 0;
    double damping_ = 0;
    std::vector<Signal> pages_;
    int rows_ = 0;  ///< That have been made.
    Signal sums_;
    std::vector<int> ends_;  ///< By row, the column from which it is zero.
};

}  // namespace footplant
