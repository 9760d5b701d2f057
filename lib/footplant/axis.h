#pragma once

#include <array>
#include <string_view>

namespace footplant {

/// A signed coordinate axis of a file.
enum class Axis { plus_x, plus_y, plus_z, minus_x, minus_y, minus_z };

inline constexpr std::array<std::string_view, 6> axis_names = {"+x", "+y", "+z", "-x", "-y", "-z"};

[[nodiscard]] constexpr std::string_view name_of(Axis axis) {
    return axis_names.at(static_cast<std::size_t>(axis));
}

/// 0, 1 or 2 for x, y or z.
[[nodiscard]] constexpr int coordinate_of(Axis axis) {
    return static_cast<int>(axis) % 3;
}

[[nodiscard]] constexpr double sign_of(Axis axis) {
    return axis <= Axis::plus_z ? 1.0 : -1.0;
}

[[nodiscard]] constexpr Axis axis_along(int coordinate, bool positive) {
    return static_cast<Axis>(positive ? coordinate : coordinate + 3);
}

}  // namespace footplant
