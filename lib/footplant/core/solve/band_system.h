#pragma once

#include <span>

#include "footplant/core/motion/signal.h"

namespace footplant {

/// Normal equations whose matrix is zero but for a band about its diagonal, solved by an LDLᵀ factorisation in time
/// linear in their number. The band is as wide as the equations need, and is kept in tiles of four by four.
/// Eigen has no banded solver, and its sparse Cholesky spends most of its time on indices that a band does not need.
class BandSystem {
public:
    /// The coefficients of one unknown in three equations.
    struct Entry {
        int unknown = 0;
        Vec3 factor;
    };

    /// Equations in the same unknowns.
    struct Block {
        std::vector<int>
            unknowns;    ///< Ascending. The last is repeated up to a multiple of four, with coefficients of zero.
        Signal rows;     ///< The coefficients, equation after equation.
        Signal targets;  ///< By equation.
    };

    /// Starts anew with `size` unknowns, in the memory of the last system. `damping` is added to the diagonal.
    void reset(int size, double damping);

    /// Holds an unknown at zero, whatever the equations say.
    void pin(int unknown);

    /// Adds three equations: the sum of `entries`, each of another unknown, is to be `target`.
    void add(std::span<const Entry> entries, const Vec3& target);
    void add(const Block& block);

    /// Adds `factor` times the squares of `scales` along a diagonal of the matrix, from the entry of two unknowns on.
    void add_diagonal(int one, int other, double factor, std::span<const double> scales);
    /// Adds to the right-hand side.
    void add_sum(int unknown, double sum) { values_[unknown] += sum; }

    /// Says that the unknowns before `end` will be in no further equation. They are then eliminated while they are in
    /// the cache, and their memory is freed once they no longer depend on the rest.
    void close_before(int end);

    /// Uses up the equations. An unknown that is in none of them is zero.
    [[nodiscard]] Signal solve();

private:
    /// The tiles of a row of them, from its diagonal on.
    [[nodiscard]] double* tiles_of(int row);
    /// Makes room for equations in the unknowns from `first` to `last`.
    void cover(int first, int last);
    void grow(int rows, int width);
    /// Back substitution. `values` begin with the right-hand side of an eliminated row, and go on with the solution.
    void substitute(int row, double* values);
    void free_settled_rows();

    int size_ = 0;
    double damping_ = 0;
    // Rows and widths count tiles.
    int width_ = 1;
    int first_row_ = 0;   ///< Those before it are solved.
    int eliminated_ = 0;  ///< Such a row has the inverses of its pivots on the diagonal.
    int rows_ = 0;        ///< That have been made.
    int next_freeing_ = 0;
    Signal tiles_;           ///< Each has its values row by row.
    std::vector<int> ends_;  ///< By row, the column from which it is zero.
    Signal values_;          ///< By unknown, the right-hand side and then the solution.
};

}  // namespace footplant
