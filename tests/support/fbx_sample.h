#pragma once

// Small FBX files. Tests make others from them by replacing text.

#include <string>
#include <string_view>

namespace footplant::test {

/// ASCII, at 25 fps: Hips (id 1), Thigh (2), Shin (3), Foot (4) and a mesh. Take "walk" has five frames, in which the
/// hips move along x (curve 31) and the thigh turns about x (curve 32).
[[nodiscard]] std::string fbx_sample();

/// The same with a pivot, limits, a scale that is not inherited, sparse cubic keys, and a second layer.
[[nodiscard]] std::string varied_fbx_sample();

/// The binary form of an ASCII file.
[[nodiscard]] std::string binary_fbx(const std::string& ascii);

/// `text` with the first `old_text` replaced. Throws if there is none.
[[nodiscard]] std::string with_replaced(std::string text, std::string_view old_text, std::string_view new_text);

}  // namespace footplant::test
