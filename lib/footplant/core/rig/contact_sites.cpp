#include "footplant/core/rig/contact_sites.h"

namespace footplant {
namespace {

// In radians, how far a correction is likely to tilt a foot, and a shin.
constexpr double foot_tilt = 0.06;
constexpr double shin_tilt = 0.2;
/// Each gives a corner: the vertex that would be lowest after such a tilt.
constexpr std::array<std::pair<double, double>, 5> tilt_directions = {{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
constexpr int corners_of_a_part = tilt_directions.size();

/// The vertices that go with one joint of the leg.
struct SkinPart {
    int joint = no_joint;
    double tilt = 0;
    Skin skin;
};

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
        std::vector<PackedSkin> packed;
        std::ranges::for_each(parts, [&](const SkinPart& part) { packed.emplace_back(part.skin); });
        for (int frame = own.start; frame < own.end; ++frame) {
            forward_kinematics(model.skeleton(), clip, frames.start + frame, joints, pose, model.world());
            auto corner = corners.begin();
            for (int i = 0; i < count(parts); ++i) {
                const auto& [joint, tilt, skin] = parts[i];
                const WorldTransform back = pose[joint].inverse();
                for (const auto& [x, z] : tilt_directions) {
                    const int lowest = packed[i].lowest_vertex(pose, {tilt * x, 1, tilt * z});
                    (corner++)->offsets[frame] = back.to_world(position_of(skin[lowest], pose));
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
