#include "footplant/core/solve/band_system.h"

#include <array>

namespace footplant {
namespace {

/// So many rows are taken from another in one pass over it. Each row has as many spare zeros at its end.
constexpr int batch = 4;

}  // namespace

void BandSystem::reset(int size, double damping) {
    damping_ = damping;
    sums_.assign(size, 0);
    ends_.assign(size, 0);
    pages_.resize((size + page_rows - 1) / page_rows);
    std::ranges::for_each(pages_, [](Signal& page) { page.clear(); });
    rows_ = 0;
}

void BandSystem::make_room(int rows, int width) {
    for (int page = 0; width > width_ && page * page_rows < rows_; ++page) {
        Signal wider(pages_[page].size() / width_ * width);
        for (std::size_t i = 0; i * width < wider.size(); ++i) {
            std::copy_n(&pages_[page][i * width_], width_, &wider[i * width]);
        }
        pages_[page] = std::move(wider);
    }
    width_ = std::max(width_, width);
    for (; rows_ < rows; ++rows_) {
        Signal& page = pages_[rows_ / page_rows];
        page.reserve(static_cast<std::size_t>(std::min(count(sums_), page_rows)) * width_);
        page.resize(page.size() + width_);
    }
}

void BandSystem::add(std::vector<Entry>& entries, const Vec3& target) {
    if (entries.empty()) {
        return;
    }
    if (!std::ranges::is_sorted(entries, {}, &Entry::unknown)) {
        std::ranges::sort(entries, {}, &Entry::unknown);
    }
    const int end = entries.back().unknown + 1;
    if (const int width = end - entries.front().unknown + batch; width > width_ || end > rows_) {
        make_room(end, width);
    }
    // By runs of neighbouring unknowns, so that no address in the inner loop has to be loaded.
    for (int start = 0, stop = 1; start < count(entries); start = stop++) {
        while (stop < count(entries) && entries[stop].unknown == entries[stop - 1].unknown + 1) {
            ++stop;
        }
        const int offset = entries[start].unknown - start;
        for (int i = 0; i < stop; ++i) {
            const Vec3 factor = entries[i].factor;
            double* own = row(entries[i].unknown);
            const int shift = offset - entries[i].unknown;
            for (int j = std::max(i, start); j < stop; ++j) {
                own[j + shift] += factor.dot(entries[j].factor);
            }
        }
    }
    for (const auto& [unknown, factor] : entries) {
        sums_[unknown] += factor.dot(target);
        ends_[unknown] = std::max(ends_[unknown], end);
    }
}

Signal BandSystem::solve() {
    const int size = count(sums_);
    make_room(size, batch);
    std::inclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), std::ranges::max);
    // A row that is done holds the inverse of its pivot on the diagonal.
    for (int i = 0, first = 0; i < size; ++i) {
        double* __restrict own = row(i);
        while (first < i && ends_[first] <= i) {
            ++first;
        }
        double sum = sums_[i];
        for (int last = i - 1; last >= first; last -= batch) {
            std::array<const double*, batch> rows{};
            std::array<double, batch> factors{};
            for (int k = 0; k < batch; ++k) {
                const int above = std::max(last - k, first);
                const double* start = row(above);
                rows[k] = start + (i - above);
                factors[k] = last - k < first ? 0 : *rows[k] * *start;
                sum -= factors[k] * sums_[above];
            }
            for (int column = 0, end = ends_[last] - i; column < end; ++column) {
                own[column] -= (factors[0] * rows[0][column] + factors[1] * rows[1][column]) +
                               (factors[2] * rows[2][column] + factors[3] * rows[3][column]);
            }
        }
        sums_[i] = sum;
        own[0] = own[0] + damping_ > 0 ? 1 / (own[0] + damping_) : 0;
    }
    for (int i = size - 1; i >= 0; --i) {
        const double* own = row(i);
        double sum = sums_[i];
        for (int column = ends_[i] - i - 1; column > 0; --column) {
            sum -= own[column] * sums_[i + column];
        }
        sums_[i] = sum * own[0];
    }
    return std::move(sums_);
}

}  // namespace footplant
