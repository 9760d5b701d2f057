#include "footplant/core/solve/band_system.h"

#include <algorithm>
#include <type_traits>

namespace footplant {
namespace {

/// `Width` is an int, or an integral_constant for which the compiler lays the loops out in full.
template <typename Width>
void solve_band(double* matrix, double* sums, std::ptrdiff_t size, Width given_width) {
    const int width = given_width;
    const std::ptrdiff_t stride = width + 1;
    for (std::ptrdiff_t i = 0; i < size; ++i) {
        double* __restrict pivot = matrix + i * stride;
        const double inverse = 1 / pivot[0];
        const double sum = sums[i];
#ifdef __GNUC__
#pragma GCC unroll 18
#endif
        for (int below = 1; below <= width; ++below) {
            double* __restrict row = matrix + (i + below) * stride;
            const double factor = pivot[below] * inverse;
            for (int column = below; column <= width; ++column) {
                row[column - below] -= factor * pivot[column];
            }
            sums[i + below] -= factor * sum;
        }
        pivot[0] = inverse;
    }
    for (std::ptrdiff_t i = size - 1; i >= 0; --i) {
        const double* row = matrix + i * stride;
        double sum = sums[i];
        for (int column = width; column > 0; --column) {
            sum -= row[column] * sums[i + column];
        }
        sums[i] = sum * row[0];
    }
}

}  // namespace

BandSystem::BandSystem(int size, int width)
    : size_(size), width_(width), matrix_(static_cast<std::size_t>(size + width) * (width + 1)), sums_(size + width) {}

std::vector<double> BandSystem::solve() {
    constexpr std::integral_constant<int, 18> biped_width;
    if (width_ == biped_width) {
        solve_band(matrix_.data(), sums_.data(), size_, biped_width);
    } else {
        solve_band(matrix_.data(), sums_.data(), size_, width_);
    }
    std::vector<double> solution(sums_.begin(), sums_.begin() + size_);
    std::fill(matrix_.begin(), matrix_.end(), 0.0);
    std::fill(sums_.begin(), sums_.end(), 0.0);
    return solution;
}

}  // namespace footplant
