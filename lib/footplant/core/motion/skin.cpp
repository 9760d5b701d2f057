#include "footplant/core/motion/skin.h"

#include <algorithm>
#include <cmath>

namespace footplant {
namespace {

/// The points of a five by five grid on each face of a cube. No direction is over 20 degrees from one of them.
const std::vector<Vec3>& outward_directions() {
    static const std::vector<Vec3> directions = [] {
        std::vector<Vec3> all;
        for (int i = 0; i < 5 * 5 * 5; ++i) {
            const Vec3 point = Eigen::Vector3i(i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2).cast<double>();
            if (point.cwiseAbs().maxCoeff() == 2) {
                all.push_back(point);
            }
        }
        return all;
    }();
    return directions;
}

}  // namespace

void SkinSieve::add(SkinVertex& vertex) {
    std::erase_if(vertex, [](const BoneWeight& bone) {
        return !(bone.weight > 0 && std::isfinite(bone.weight) && bone.offset.allFinite());
    });
    std::ranges::sort(vertex, std::greater(),
                      [](const BoneWeight& bone) { return std::pair(bone.weight, bone.joint); });
    double total = 0;
    std::ranges::for_each(vertex, [&](const BoneWeight& bone) { total += bone.weight; });
    if (total < 0.5 || role(vertex.front().joint) != SkinRole::carries) {
        return;
    }
    std::ranges::for_each(vertex, [&](BoneWeight& bone) { bone.weight /= total; });
    const std::vector<Vec3>& directions = outward_directions();
    auto& [reaches, vertices] = outermost_[vertex.front().joint];
    reaches.resize(directions.size(), -INFINITY);
    vertices.resize(directions.size());
    for (std::size_t i = 0; i < directions.size(); ++i) {
        if (const double reach = directions[i].dot(vertex.front().offset); reach > reaches[i]) {
            reaches[i] = reach;
            vertices[i] = vertex;
        }
    }
}

Skin SkinSieve::skin() const {
    Skin skin;
    for (const auto& [joint, outermost] : outermost_) {
        const auto first = std::ssize(skin);
        for (const SkinVertex& vertex : outermost.vertices) {
            const auto is_same = [&](const SkinVertex& known) { return known[0].offset == vertex[0].offset; };
            if (!vertex.empty() && std::none_of(skin.begin() + first, skin.end(), is_same)) {
                skin.push_back(vertex);
            }
        }
    }
    return skin;
}

Vec3 position_of(const SkinVertex& vertex, const std::vector<WorldTransform>& pose) {
    Vec3 position = Vec3::Zero();
    for (const auto& [joint, weight, offset] : vertex) {
        position += weight * pose[joint].to_world(offset);
    }
    return position;
}

double lowest_of(const Skin& skin, const std::vector<WorldTransform>& pose) {
    double lowest = INFINITY;
    for (const SkinVertex& vertex : skin) {
        double height = 0;
        for (const auto& [joint, weight, offset] : vertex) {
            height += weight * (pose[joint].position.y() + pose[joint].basis.row(1).dot(offset));
        }
        lowest = std::min(lowest, height);
    }
    return lowest;
}

}  // namespace footplant
