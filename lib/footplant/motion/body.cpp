#include "footplant/motion/body.h"

namespace footplant {

Body carried(const Body& body, const std::vector<Carry>& carries) {
    const auto points = [&](const Path& path) {
        return tabulate<Vec3>(count(path), [&](int frame) { return carries[frame].moved(path[frame]); });
    };
    const auto directions = [&](const Path& path) {
        return tabulate<Vec3>(count(path), [&](int frame) { return carries[frame].turned(path[frame]); });
    };
    return map_paths(body, points, directions);
}

Body slice(const Body& body, FrameRange range) {
    const auto part = [&](const Path& path) { return slice(path, range); };
    return map_paths(body, part, part);
}

}  // namespace footplant
