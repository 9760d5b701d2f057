#include "footplant/core/solve/limb_pose.h"

#include "footplant/core/motion/packed_transform.h"

namespace footplant {
namespace {

/// The axis of the turn, times the tangent of half its angle.
inline Vec3 half_turn(const Dof& dof, int source, const double* parameters) {
    const double* own = parameters + dof.parameter;
    return dof.is_hinge() ? Vec3(*own / 2 * dof.axis[source]) : Vec3(own[0] / 2, own[1] / 2, own[2] / 2);
}

inline Quat rotation_by(const Vec3& half) {
    const double scale = 1 / std::sqrt(1 + half.squaredNorm());
    return {scale, scale * half.x(), scale * half.y(), scale * half.z()};
}

/// `outer * inner`. Eigen's product loads numbers in pairs, which stalls on any that were just stored one by one.
inline Quat product(const Quat& outer, const Quat& inner) {
    const Vec3 vector = outer.w() * inner.vec() + inner.w() * outer.vec() + outer.vec().cross(inner.vec());
    return {outer.w() * inner.w() - outer.vec().dot(inner.vec()), vector.x(), vector.y(), vector.z()};
}

/// The rotation that `parameters` add to a link that can turn.
inline Quat turn_of(const Link& link, int source, const double* parameters) {
    Quat turn = rotation_by(half_turn(link.dofs.front(), source, parameters));
    for (int i = 1; i < count(link.dofs); ++i) {
        turn = product(turn, rotation_by(half_turn(link.dofs[i], source, parameters)));
    }
    return turn;
}

/// Writes the axes of a link that turns about the position of `parent`. Returns their end.
JointAxis* write_axes(const Link& link, int source, const double* parameters, const PackedTransform& parent,
                      JointAxis* next) {
    // A turn about `a` in the parent's space moves `v` by B Bᵀ (B a × v) / det B. Under an even scale, mirrored or
    // not, that matrix is a number.
    const auto& [x, y, z, position] = parent;
    const double volume = vector_of(x).dot(vector_of(y).cross(vector_of(z)));
    const double squared_scale = sum_of(x * x + y * y + z * z) * (1.0 / 3);
    const bool is_even = square(volume) > (1 - 2e-9) * squared_scale * square(squared_scale);
    const auto write = [&](int parameter, const Packet& axis) {
        next->parameter = parameter;
        next->axis = vector_of(axis);
        next->velocity = vector_of(parent.position).cross(vector_of(axis));
        next->shear.reset();
        if (!is_even) {
            Mat3 basis;
            parent.store_basis(basis);
            next->shear = basis * basis.transpose() / squared_scale;
        }
        ++next;
    };
    Quat outer = Quat::Identity();
    for (const Dof& dof : link.dofs) {
        const Vec3 half = half_turn(dof, source, parameters);
        const double rate = squared_scale / (volume * (1 + half.squaredNorm()));
        if (dof.is_hinge()) {
            const Vec3 axis = &dof == link.dofs.data() ? dof.axis[source] : Vec3(outer * dof.axis[source]);
            write(dof.parameter, rate * parent.turned(axis));
        } else {
            write(dof.parameter, rate * (x + half.z() * y - half.y() * z));
            write(dof.parameter + 1, rate * (y + half.x() * z - half.z() * x));
            write(dof.parameter + 2, rate * (z + half.y() * x - half.x() * y));
        }
        if (&dof != &link.dofs.back()) {
            outer = product(outer, rotation_by(half));
        }
    }
    return next;
}

/// `pose` has room for all that it gets.
FOOTPLANT_KERNEL void pose_links(const Problem& problem, const LimbChain& limb, int frame, const double* parameters,
                                 LimbPose& pose, bool with_axes) {
    const auto& [source, place] = problem.placements[frame];
    const PackedTransform ground{Packet{place.cosine, 0.0, -place.sine, 0.0}, Packet{0.0, 1.0, 0.0, 0.0},
                                 Packet{place.sine, 0.0, place.cosine, 0.0}, packet_of(place.shift)};
    PackedTransform joint = ground.times(problem.world.basis);
    joint.position = ground.to_world(problem.world.position + Vec3(parameters));
    const int at = problem.body.frames.start + source;
    JointAxis* next = pose.axes.data();
    for (const Link& link : limb.links) {
        if (!link.parent_offsets.empty()) {
            joint.position = joint.to_world(link.parent_offsets[source].position);
            joint = joint.times(link.parent_offsets[source].basis);
        }
        const Track& track = problem.clip.tracks[link.joint];
        const auto above = static_cast<int>(next - pose.axes.data());
        joint.position = joint.to_world(track.translation[at]);
        if (link.dofs.empty()) {
            joint = joint.times(track.rotation[at], track.scale[at]);
        } else {
            next = with_axes ? write_axes(link, source, parameters, joint, next) : next;
            joint = joint.times(product(turn_of(link, source, parameters), track.rotation[at]), track.scale[at]);
        }
        SitePose* posed = pose.sites.data();
        for (const ContactSite& site : limb.sites) {
            if (site.joint == link.joint) {
                const Vec3& offset = site.offsets.empty() ? site.offset : site.offsets[source];
                *posed = offset == Vec3::Zero()
                             ? SitePose{vector_of(joint.position), above}
                             : SitePose{vector_of(joint.to_world(offset)), static_cast<int>(next - pose.axes.data())};
            }
            ++posed;
        }
    }
    joint.store_basis(pose.end_basis);
}

}  // namespace

void pose_limb(const Problem& problem, const LimbChain& limb, int frame, const double* parameters, LimbPose& pose,
               bool with_axes) {
    if (pose.sites.empty()) {
        pose.sites.resize(limb.sites.size());
        for (const Link& link : limb.links) {
            std::ranges::for_each(link.dofs, [&](const Dof& dof) { pose.axes.resize(pose.axes.size() + dof.size()); });
        }
    }
    pose_links(problem, limb, frame, parameters, pose, with_axes);
}

std::vector<TrackEdit> turns_of(const Parameterization& body, const Parameters& parameters) {
    std::vector<TrackEdit> edits;
    for (const LimbChain& limb : body.limbs) {
        for (const Link& link : limb.links) {
            if (limb.owns(link)) {
                const auto turn = [&](int frame) { return turn_of(link, frame, &parameters(0, frame)); };
                edits.push_back({.joint = link.joint, .turn = tabulate<Quat>(body.frames.size(), turn)});
            }
        }
    }
    return edits;
}

}  // namespace footplant
