#include "footplant/io/bvh/offsets.h"

#include <algorithm>

#include "footplant/io/platform.h"

namespace footplant::bvh {

void Offsets::reserve(std::size_t size) {
    bases_.reserve(size / group_size + 1);
    distances_.reserve(size);
    prefer_large_pages(distances_.data(), size * sizeof(std::uint16_t));
}

void Offsets::append(std::span<const std::uint32_t> offsets) {
    std::size_t next = size();
    distances_.resize(next + offsets.size());
    while (!offsets.empty()) {
        if (next % group_size == 0) {
            bases_.push_back(offsets.front());
        }
        const std::uint32_t base = bases_.back();
        const auto group = offsets.first(std::min(offsets.size(), group_size - next % group_size));
        std::transform(group.begin(), group.end(), &distances_[next],
                       [base](std::uint32_t offset) { return static_cast<std::uint16_t>(offset - base); });
        for (std::size_t i = 0; group.back() - base >= too_far && i < group.size(); ++i) {
            if (group[i] - base >= too_far) {
                distances_[next + i] = too_far;
                far_.push_back({static_cast<std::uint32_t>(next + i), group[i]});
            }
        }
        next += group.size();
        offsets = offsets.subspan(group.size());
    }
}

std::size_t Offsets::far_offset(std::size_t index) const {
    return std::partition_point(far_.begin(), far_.end(), [index](const Far& one) { return one.index < index; })
        ->offset;
}

}  // namespace footplant::bvh
