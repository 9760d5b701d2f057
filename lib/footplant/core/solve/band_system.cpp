#include "footplant/core/solve/band_system.h"

#include "footplant/core/motion/packet.h"

namespace footplant {
namespace {

using Tile = std::array<Packet, packet_size>;
constexpr std::ptrdiff_t tile_size = std::ptrdiff_t{packet_size} * packet_size;

/// So many rows of tiles are eliminated, at least, between two attempts to free some.
constexpr int rows_between_freeing = 1024;
/// An unknown is settled once a change of one in the later unknowns would change it by less than this.
constexpr double negligible_influence = 1e-6;

Tile zero_tile() {
    return {packet_of(0), packet_of(0), packet_of(0), packet_of(0)};
}

Packet row_of(const double* tile, std::ptrdiff_t row) {
    return load_packet(tile + row * packet_size);
}

void subtract_from(double* tile, std::ptrdiff_t row, const Packet& packet) {
    store_packet(tile + row * packet_size, row_of(tile, row) - packet);
}

/// The entries of a band by their unknowns. That for `row` <= `column` is at `start_of(row) + offset_of(column)`.
struct Entries {
    double* tiles = nullptr;
    int first_row = 0;
    int width = 0;

    [[nodiscard]] std::ptrdiff_t start_of(unsigned unknown) const {
        const std::ptrdiff_t row = unknown / packet_size;
        return (((row - first_row) * width - row) * packet_size + unknown % packet_size) * packet_size;
    }
    [[nodiscard]] static std::ptrdiff_t offset_of(unsigned unknown) {
        return unknown / packet_size * tile_size + unknown % packet_size;
    }
    [[nodiscard]] double& operator[](std::ptrdiff_t place) const { return tiles[place]; }
    [[nodiscard]] double& at(int one, int other) const {
        return (*this)[start_of(std::min(one, other)) + offset_of(std::max(one, other))];
    }
};

/// Of the four columns from `one` with the four from `other`, in a matrix of so many `rows` and `columns`.
Tile products_of(const double* one, const double* other, std::ptrdiff_t rows, std::ptrdiff_t columns) {
    Tile products = zero_tile();
    for (std::ptrdiff_t at = 0; at < rows * columns; at += columns) {
        for (int i = 0; i < packet_size; ++i) {
            products[i] += one[at + i] * load_packet(other + at);
        }
    }
    return products;
}

FOOTPLANT_KERNEL void add_block(const BandSystem::Block& block, Entries matrix, double* values) {
    const std::ptrdiff_t columns = count(block.unknowns);
    const int* const unknowns = block.unknowns.data();
    const double* const rows = block.rows.data();
    for (std::ptrdiff_t one = 0; one < columns; one += packet_size) {
        std::array<std::ptrdiff_t, packet_size> starts{};
        Packet sums = packet_of(0);
        for (std::ptrdiff_t row = 0; row < count(block.targets); ++row) {
            sums += block.targets[row] * load_packet(rows + row * columns + one);
        }
        for (int i = 0; i < packet_size; ++i) {
            starts[i] = matrix.start_of(unknowns[one + i]);
            values[unknowns[one + i]] += sums[i];
        }
        for (std::ptrdiff_t other = one; other < columns; other += packet_size) {
            const Tile products = products_of(rows + one, rows + other, count(block.targets), columns);
            for (int j = 0; j < packet_size; ++j) {
                const std::ptrdiff_t offset = Entries::offset_of(unknowns[other + j]);
                for (int i = 0; i < packet_size; ++i) {
                    if (i <= j || one != other) {
                        matrix[starts[i] + offset] += products[i][j];
                    }
                }
            }
        }
    }
}

/// Eliminates the unknowns of the row that has `width` tiles from `own` on. Rows are `stride` tiles apart, and `values`
/// begin with its right-hand side.
FOOTPLANT_KERNEL void eliminate_row(double* own, int width, std::ptrdiff_t stride, double damping, double* values) {
    const double* const end = own + width * tile_size;
    // First among themselves.
    Tile diagonal{row_of(own, 0), row_of(own, 1), row_of(own, 2), row_of(own, 3)};
    Tile multipliers;
    std::array<double, packet_size> inverses{};
#pragma GCC unroll 4
    for (int i = 0; i < packet_size; ++i) {
        const double pivot = diagonal[i][i] + damping;
        inverses[i] = pivot > 0 ? 1 / pivot : 0;
        multipliers[i] = inverses[i] * diagonal[i];
        store_packet(own + std::ptrdiff_t{i} * packet_size, diagonal[i]);
        own[i * packet_size + i] = inverses[i];
        for (int below = i + 1; below < packet_size; ++below) {
            values[below] -= multipliers[i][below] * values[i];
            diagonal[below] -= multipliers[i][below] * diagonal[i];
        }
    }
    for (double* tile = own + tile_size; tile < end; tile += tile_size) {
        for (int i = 0; i < packet_size; ++i) {
            for (int below = i + 1; below < packet_size; ++below) {
                subtract_from(tile, below, multipliers[i][below] * row_of(tile, i));
            }
        }
    }
    for (std::ptrdiff_t below = 1; below < width; ++below) {
        const double* next = own + below * tile_size;
        const Tile factors{inverses[0] * row_of(next, 0), inverses[1] * row_of(next, 1), inverses[2] * row_of(next, 2),
                           inverses[3] * row_of(next, 3)};
        subtract_from(
            values, below,
            (values[0] * factors[0] + values[1] * factors[1]) + (values[2] * factors[2] + values[3] * factors[3]));
        for (double* changed = own + below * stride * tile_size; next < end; next += tile_size, changed += tile_size) {
            const Tile tile{row_of(next, 0), row_of(next, 1), row_of(next, 2), row_of(next, 3)};
            for (int i = 0; i < packet_size; ++i) {
                subtract_from(changed, i,
                              (factors[0][i] * tile[0] + factors[1][i] * tile[1]) +
                                  (factors[2][i] * tile[2] + factors[3][i] * tile[3]));
            }
        }
    }
}

FOOTPLANT_KERNEL void substitute_row(const double* own, int width, double* values) {
    Tile sums = zero_tile();
    // The nearest tile is last, since its values have only just been found.
    for (std::ptrdiff_t column = width - 1; column > 0; --column) {
        for (int i = 0; i < packet_size; ++i) {
            sums[i] += row_of(own + column * tile_size, i) * row_of(values, column);
        }
    }
    std::array<double, packet_size> found{};
#pragma GCC unroll 4
    for (int i = packet_size - 1; i >= 0; --i) {
        double rest = values[i] - sum_of(sums[i]);
#pragma GCC unroll 4
        for (int j = packet_size - 1; j > i; --j) {
            rest -= own[i * packet_size + j] * found[j];
        }
        found[i] = rest * own[i * packet_size + i];
    }
    store_packet(values, Packet{found[0], found[1], found[2], found[3]});
}

}  // namespace

void BandSystem::reset(int size, double damping) {
    size_ = size;
    damping_ = damping;
    first_row_ = eliminated_ = rows_ = 0;
    next_freeing_ = rows_between_freeing;
    tiles_.clear();
    ends_.assign((size + packet_size - 1) / packet_size, 0);
    values_.assign(ends_.size() * packet_size, 0);
}

double* BandSystem::tiles_of(int row) {
    return tiles_.data() + std::ptrdiff_t{row - first_row_} * width_ * tile_size;
}

void BandSystem::grow(int rows, int width) {
    constexpr int rows_at_once = 16;
    const auto size_of = [&](int some_rows) { return some_rows * tile_size * std::max(width, width_); };
    if (width > width_) {
        Signal wider;
        wider.reserve(size_of(std::min(count(ends_), 4 * rows_between_freeing) + rows_at_once));
        for (int row = first_row_; row < rows_; ++row) {
            wider.insert(wider.end(), tiles_of(row), tiles_of(row + 1));
            wider.resize(size_of(row + 1 - first_row_));
        }
        tiles_ = std::move(wider);
        width_ = width;
    }
    rows_ = std::max(rows_, rows + rows_at_once);
    tiles_.resize(size_of(rows_ - first_row_));
}

inline void BandSystem::cover(int first, int last) {
    const int row = first / packet_size;
    const int end = last / packet_size + 1;
    if (end > ends_[row]) {
        ends_[row] = end;
        if (end > rows_ || end - row > width_) {
            grow(end, end - row);
        }
    }
}

void BandSystem::pin(int unknown) {
    cover(unknown, unknown);
    Entries{tiles_.data(), first_row_, width_}.at(unknown, unknown) = INFINITY;
}

void BandSystem::add(std::span<const Entry> entries, const Vec3& target) {
    const auto [first, last] = std::ranges::minmax_element(entries, {}, &Entry::unknown);
    cover(first->unknown, last->unknown);
    const Entries matrix{tiles_.data(), first_row_, width_};
    for (auto one = entries.begin(); one != entries.end(); ++one) {
        values_[one->unknown] += one->factor.dot(target);
        for (auto other = one; other != entries.end(); ++other) {
            matrix.at(one->unknown, other->unknown) += one->factor.dot(other->factor);
        }
    }
}

void BandSystem::add(const Block& block) {
    cover(block.unknowns.front(), block.unknowns.back());
    add_block(block, {tiles_.data(), first_row_, width_}, values_.data());
}

void BandSystem::add_diagonal(int one, int other, double factor, std::span<const double> scales) {
    const auto [row, column] = std::minmax(one, other);
    const auto size = static_cast<int>(scales.size());
    for (int i = size - 1; i >= 0; i -= (row + i) % packet_size + 1) {
        cover(row + i, column + i);
    }
    const Entries matrix{tiles_.data(), first_row_, width_};
    for (int i = 0; i < size; ++i) {
        matrix[matrix.start_of(row + i) + Entries::offset_of(column + i)] += factor * square(scales[i]);
    }
}

void BandSystem::substitute(int row, double* values) {
    substitute_row(tiles_of(row), ends_[row] - row, values);
}

void BandSystem::free_settled_rows() {
    const auto place = [&](int row) { return static_cast<std::size_t>(row - first_row_) * packet_size; };
    // A change of the open unknowns is followed back until it has died away over the whole width of the band.
    Signal trial(place(eliminated_ + width_));
    std::iota(trial.end() - std::ptrdiff_t{width_} * packet_size, trial.end(), 1);
    int settled = eliminated_;
    int quiet_rows = 0;
    while (quiet_rows < width_ && settled > first_row_) {
        --settled;
        substitute(settled, &trial[place(settled)]);
        quiet_rows = sum_of(absolute(load_packet(&trial[place(settled)]))) < negligible_influence ? quiet_rows + 1 : 0;
    }
    const auto own = values_.begin() + std::ptrdiff_t{first_row_} * packet_size;
    std::fill(std::copy_n(own, place(eliminated_), trial.begin()), trial.end(), 0);
    for (int row = eliminated_ - 1; row >= first_row_ && settled > first_row_; --row) {
        substitute(row, &trial[place(row)]);
    }
    std::copy_n(trial.begin(), place(settled), own);
    tiles_.erase(tiles_.begin(), tiles_.begin() + (tiles_of(settled) - tiles_.data()));
    first_row_ = settled;
    next_freeing_ = eliminated_ + std::max(rows_between_freeing, eliminated_ - first_row_);
}

void BandSystem::close_before(int end) {
    for (; eliminated_ < end / packet_size; ++eliminated_) {
        if (eliminated_ == next_freeing_) {
            free_settled_rows();
        }
        const int row = eliminated_;
        cover(row * packet_size, row * packet_size);
        eliminate_row(tiles_of(row), ends_[row] - row, width_, damping_,
                      &values_[static_cast<std::size_t>(row) * packet_size]);
        if (ends_[row] > row + 1) {
            ends_[row + 1] = std::max(ends_[row + 1], ends_[row]);
        }
    }
}

Signal BandSystem::solve() {
    next_freeing_ = count(ends_);
    close_before(count(values_));
    for (int row = eliminated_ - 1; row >= first_row_; --row) {
        substitute(row, &values_[static_cast<std::size_t>(row) * packet_size]);
    }
    values_.resize(size_);
    return std::move(values_);
}

}  // namespace footplant
