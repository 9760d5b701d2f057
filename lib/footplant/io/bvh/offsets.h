#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace footplant::bvh {

/// Ascending offsets into a text, in about two bytes each. A long clip has millions.
class Offsets {
public:
    void reserve(std::size_t size);
    void append(std::span<const std::uint32_t> offsets);

    [[nodiscard]] std::size_t size() const { return distances_.size(); }
    [[nodiscard]] std::size_t operator[](std::size_t index) const {
        const std::uint16_t distance = distances_[index];
        return distance == too_far ? far_offset(index) : bases_[index / group_size] + distance;
    }

private:
    static constexpr std::size_t group_size = 64;
    static constexpr std::uint16_t too_far = std::numeric_limits<std::uint16_t>::max();

    struct Far {
        std::uint32_t index;
        std::uint32_t offset;
    };

    [[nodiscard]] std::size_t far_offset(std::size_t index) const;

    std::vector<std::uint32_t> bases_;      ///< The first offset of each group.
    std::vector<std::uint16_t> distances_;  ///< Of each offset from its base.
    std::vector<Far> far_;                  ///< Those that are `too_far`, as after a very long comment.
};

}  // namespace footplant::bvh
