#pragma once

// What a file may hold, set well above real use. docs/reference/formats.md lists these.

#include <cstddef>

namespace footplant::limits {

/// Of one file, and of all the buffers of a glTF together.
inline constexpr std::size_t file_bytes = (std::size_t{1} << 31) - 1;
/// Nodes of any kind in one file.
inline constexpr int joints = 100'000;
/// Joints in all the samples of a batch.
inline constexpr std::size_t batch_joints = 2'500'000;
/// Links, and joints, in the model of a robot.
inline constexpr int robot_links = 1000;
/// Joints from a root down to a leaf.
inline constexpr int depth = 512;
/// Levels of nested FBX records, JSON values or pickled values.
inline constexpr int nesting = 64;
/// Frames in one take: 23 hours at 120 fps.
inline constexpr int frames = 10'000'000;
/// Keys in all the channels of a glTF file, a shared one counted each time it is used.
inline constexpr std::size_t keys = 100'000'000;
/// Of one array once it is inflated or expanded.
inline constexpr std::size_t array_bytes = std::size_t{512} << 20;
/// Members of a zip archive, and keys in all the dictionaries of a pickle.
inline constexpr std::size_t array_keys = 10'000;
/// Opcodes in a pickle. The values of its arrays take none.
inline constexpr std::size_t pickle_opcodes = 2'000'000;
/// Values in a pickle, a shared one counted each time it is used.
inline constexpr std::size_t pickle_values = 20'000'000;
/// The bytes of the arrays that are read from a pickle, as a multiple of the file's. Only shared arrays pass 1.
inline constexpr std::size_t pickle_growth = 16;
/// A coordinate or an angle beyond this is damage, and is treated as NaN is.
inline constexpr double magnitude = 1e9;

/// Frames that a take may have for each key of its densest curve. More means a stray key.
inline constexpr double frames_per_key = 100;
/// Frames that the takes of a file may have beyond those, together.
inline constexpr double spare_frames = 20'000;

}  // namespace footplant::limits
