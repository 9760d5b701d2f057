#include "footplant/io/arrays/stale_keys.h"

#include <algorithm>
#include <array>
#include <set>

#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

/// The shape of the body, the joints that cleaning never turns, what is in a camera's space, and what a generator was
/// given.
bool is_apart_from_the_legs(const std::string& key) {
    constexpr std::array parts = {"betas",    "shapes",   "dmpl",     "expr", "hand_pose", "pose_hand", "jaw_pose",
                                  "pose_jaw", "eye_pose", "pose_eye", "cam",  "K_fullimg", "hint"};
    return std::ranges::any_of(parts, [&](const char* part) { return key.find(part) != std::string::npos; });
}

/// Velocities may be a frame short, and the frames of a batch may be run together.
bool has_values_by_frame(const Shape& shape, std::size_t frames) {
    const auto long_axes = std::ranges::count_if(shape, [](std::size_t extent) { return extent > 1; });
    return long_axes > 1 && std::ranges::any_of(shape, [&](std::size_t extent) {
               return extent > 1 && (extent + 1 == frames || extent % frames == 0);
           });
}

}  // namespace

std::optional<Warning> warning_of_stale_keys(const ArrayFile& file, std::size_t frames, const Keys& stale) {
    std::set<std::string> names(stale.begin(), stale.end());
    for (const std::string& key : file.keys()) {
        const std::optional<Shape> shape = file.is_read(key) ? std::nullopt : file.shape_of_floats(key);
        if (shape && has_values_by_frame(*shape, frames) && !is_apart_from_the_legs(key)) {
            names.insert(key.substr(0, key.find(key_separator)));
        }
    }
    std::string keys;
    for (const std::string& name : names) {
        keys += (keys.empty() ? "" : ", ") + excerpt(name);
    }
    if (keys.empty()) {
        return std::nullopt;
    }
    return Warning{"stale_array", "cleaning does not update " + keys +
                                      "; compute again whatever is derived from the pose or the path of the body"};
}

}  // namespace footplant::arrays
