#include "footplant/core/solve/limb_pose.h"

namespace footplant {
namespace {

/// The axis of the turn, times the tangent of half its angle.
Vec3 half_turn(const Dof& dof, int source, const double* parameters) {
    const double* own = parameters + dof.parameter;
    return (dof.is_hinge() ? Vec3(*own * dof.axis[source]) : Vec3(own)) / 2;
}

Quat rotation_by(const Vec3& half) {
    return Quat(1, half.x(), half.y(), half.z()).normalized();
}

/// The matrix that takes the cross product of `axis` with a vector.
Mat3 crossing(const Vec3& axis) {
    Mat3 matrix = Mat3::Zero();
    for (int i = 0; i < 3; ++i) {
        matrix((i + 2) % 3, (i + 1) % 3) = axis[i];
        matrix((i + 1) % 3, (i + 2) % 3) = -axis[i];
    }
    return matrix;
}

/// Adds the turns of a link that is at `local` under `parent`, and returns the rotation that they make.
Quat add_turns(const Link& link, int source, const double* parameters, const WorldTransform& parent,
               const Transform& local, std::vector<Turn>& turns) {
    // An axis takes no scale from the basis, and a mirror reverses it. Only a uniform scale keeps a turn rigid.
    const double volume = parent.basis.determinant();
    const double unscale = std::copysign(std::sqrt(3 / parent.basis.squaredNorm()), volume);
    const bool is_rigid = volume * unscale * square(unscale) > 1 - 1e-9;
    const Vec3 pivot = parent.to_world(local.translation);
    Quat outer = Quat::Identity();
    for (const Dof& dof : link.dofs) {
        const Vec3 half = half_turn(dof, source, parameters);
        const double rate = 1 / (1 + half.squaredNorm());
        for (int i = 0; i < dof.size(); ++i) {
            const Vec3 axis =
                dof.is_hinge() ? Vec3(outer * dof.axis[source]) : Vec3(Vec3::Unit(i) + half.cross(Vec3::Unit(i)));
            turns.push_back({dof.parameter + i,
                             is_rigid ? crossing(parent.basis * (unscale * rate * axis))
                                      : Mat3(parent.basis * crossing(rate * axis) * parent.basis.inverse()),
                             pivot});
        }
        outer *= rotation_by(half);
    }
    return outer;
}

}  // namespace

void pose_limb(const Problem& problem, const LimbChain& limb, int frame, const double* parameters, LimbPose& pose) {
    const auto& [source, place] = problem.placements[frame];
    WorldTransform joint{problem.world.basis, place.moved(problem.world.position + Vec3(parameters))};
    for (int axis = 0; axis < 3; ++axis) {
        joint.basis.col(axis) = place.turned(joint.basis.col(axis));
    }
    pose.turns.clear();
    pose.sites.resize(limb.sites.size());
    for (const Link& link : limb.links) {
        if (!link.parent_offsets.empty()) {
            joint = joint * link.parent_offsets[source];
        }
        Transform local = problem.clip.tracks[link.joint][problem.body.frames.start + source];
        const int above = count(pose.turns);
        if (!link.dofs.empty()) {
            local.rotation = add_turns(link, source, parameters, joint, local, pose.turns) * local.rotation;
        }
        joint = joint.child(local);
        for (int site = 0; site < count(limb.sites); ++site) {
            if (const ContactSite& own = limb.sites[site]; own.joint == link.joint) {
                const Vec3& offset = own.offsets.empty() ? own.offset : own.offsets[source];
                pose.sites[site] = {joint.to_world(offset), offset.isZero(0) ? above : count(pose.turns)};
            }
        }
    }
    pose.sole = joint.basis;
}

std::vector<TrackEdit> turns_of(const Parameterization& body, const Parameters& parameters) {
    std::vector<TrackEdit> edits;
    for (const LimbChain& limb : body.limbs) {
        for (const Link& link : limb.links) {
            if (!limb.owns(link)) {
                continue;
            }
            TrackEdit edit{link.joint};
            for (const Dof& dof : link.dofs) {
                edit.turn.resize(body.frames.size(), Quat::Identity());
                for (int frame = 0; frame < body.frames.size(); ++frame) {
                    edit.turn[frame] *= rotation_by(half_turn(dof, frame, &parameters(0, frame)));
                }
            }
            edits.push_back(std::move(edit));
        }
    }
    return edits;
}

}  // namespace footplant
