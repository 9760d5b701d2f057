#include "footplant/core/rig/contact_sites.h"

namespace footplant {
namespace {

// In radians, how far a correction is likely to tilt a foot, and a shin.
constexpr double foot_tilt = 0.06;
constexpr double shin_tilt = 0.2;
constexpr int corners_of_a_part = 5;

/// The vertices that go with one joint of the leg.
struct SkinPart {
    int joint = no_joint;
    double tilt = 0;
    Skin skin;
};

std::array<Vec3, corners_of_a_part> lowest_vertices(const SkinPart& part, const std::vector<WorldTransform>& pose) {
    std::array<Vec3, corners_of_a_part> lowest{};
    std::array<double, corners_of_a_part> least{};
    for (const SkinVertex& vertex : part.skin) {
        const Vec3 point = position_of(vertex, pose);
        const std::array levers = {0.0, point.x(), -point.x(), point.z(), -point.z()};
        for (int i = 0; i < corners_of_a_part; ++i) {
            if (const double height = point.y() + part.tilt * levers[i];
                height < least[i] || &vertex == part.skin.data()) {
                least[i] = height;
                lowest[i] = point;
            }
        }
    }
    return lowest;
}

std::vector<ContactSite> corners_of(const BodyModel& model, const Clip& clip, FrameRange frames, const Leg& leg) {
    std::vector<SkinPart> parts = {{leg.ankle, foot_tilt}, {leg.knee, shin_tilt}};
    std::vector<int> joints = {leg.ankle, leg.knee};
    for (const SkinVertex& vertex : leg.skin) {
        parts[model.skeleton().is_under(vertex.front().joint, leg.ankle) ? 0 : 1].skin.push_back(vertex);
        std::ranges::transform(vertex, std::back_inserter(joints), &BoneWeight::joint);
    }
    std::erase_if(parts, [](const SkinPart& part) { return part.skin.empty(); });
    auto corners = tabulate<ContactSite>(corners_of_a_part * count(parts), [&](int i) {
        return ContactSite{.joint = parts[i / corners_of_a_part].joint, .offsets = Path(frames.size())};
    });
    joints = model.skeleton().with_ancestors(joints);
    spread_frames({0, parts.empty() ? 0 : frames.size()}, model.spread(), [&](FrameRange own) {
        std::vector<WorldTransform> pose;
        for (int frame = own.start; frame < own.end; ++frame) {
            forward_kinematics(model.skeleton(), clip, frames.start + frame, joints, pose, model.world());
            for (auto corner = corners.begin(); const SkinPart& part : parts) {
                const WorldTransform back = pose[part.joint].inverse();
                for (const Vec3& point : lowest_vertices(part, pose)) {
                    (corner++)->offsets[frame] = back.to_world(point);
                }
            }
        }
    });
    return corners;
}

}  // namespace

std::vector<ContactSite> sites_of_leg(const BodyModel& model, const Clip& clip, FrameRange frames, const Leg& leg) {
    if (std::vector<ContactSite> sites = leg.sole.points; !sites.empty()) {
        sites.insert(sites.begin(), {leg.knee});
        return sites;
    }
    const ContactSite toe = leg.toe != no_joint ? ContactSite{leg.toe} : ContactSite{leg.ankle, leg.virtual_toe};
    const ContactSite tip = leg.toe != no_joint && leg.toe_tip ? ContactSite{leg.toe, *leg.toe_tip} : toe;
    std::vector<ContactSite> sites = {{leg.knee}, {leg.ankle}, toe, tip};
    std::ranges::move(corners_of(model, clip, frames, leg), std::back_inserter(sites));
    return sites;
}

}  // namespace footplant
