#include "footplant/core/motion/skin.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "footplant/core/motion/packet.h"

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

/// Returns the least of them.
FOOTPLANT_KERNEL double measure_heights(const std::map<int, Eigen::MatrixX4d>& shares,
                                        const std::vector<WorldTransform>& pose, const Vec3& up,
                                        std::span<double> heights) {
    const std::ptrdiff_t size = std::ssize(heights);
    std::ranges::fill(heights, 0);
    for (const auto& [joint, share] : shares) {
        const Vec3 local = pose[joint].basis.transpose() * up;
        const double base = pose[joint].position.dot(up);
        const double* const first = share.data();
        for (std::ptrdiff_t i = 0; i < size; i += packet_size) {
            const auto column = [&](int number) { return load_packet(first + number * size + i); };
            store_packet(&heights[i], load_packet(&heights[i]) + ((local.x() * column(0) + local.y() * column(1)) +
                                                                  (local.z() * column(2) + base * column(3))));
        }
    }
    Packet least = packet_of(INFINITY);
    for (std::ptrdiff_t i = 0; i < size; i += packet_size) {
        const Packet own = load_packet(&heights[i]);
        least = where_below(own, least, own, least);
    }
    return std::min({least[0], least[1], least[2], least[3]});
}

}  // namespace

void SkinHull::add(SkinVertex& vertex) {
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

Skin SkinHull::skin() const {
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

PackedSkin::PackedSkin(const Skin& skin) : heights_((skin.size() + packet_size - 1) / packet_size * packet_size) {
    const auto rows = static_cast<int>(heights_.size());
    for (int row = 0; row < rows; ++row) {
        // The last vertex is repeated to fill a packet.
        for (const auto& [joint, weight, offset] : skin[std::min<std::size_t>(row, skin.size() - 1)]) {
            shares_.try_emplace(joint, Eigen::MatrixX4d::Zero(rows, 4)).first->second.row(row) +=
                weight * offset.homogeneous();
        }
    }
}

double PackedSkin::least_height(const std::vector<WorldTransform>& pose, const Vec3& up) {
    return measure_heights(shares_, pose, up, heights_);
}

int PackedSkin::lowest_vertex(const std::vector<WorldTransform>& pose, const Vec3& up) {
    const double least = least_height(pose, up);
    return static_cast<int>(std::ranges::find_if(heights_, [&](double height) { return !(height > least); }) -
                            heights_.begin());
}

}  // namespace footplant
