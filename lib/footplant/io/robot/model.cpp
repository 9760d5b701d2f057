#include "footplant/io/robot/model.h"

#include <utility>

#include "footplant/core/rig/robot_rig.h"
#include "footplant/io/limits.h"
#include "footplant/io/robot/links.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

Joint joint_of(const LinkJoint& own, int parent, const WorldTransform& link) {
    Joint joint{own.name,
                parent,
                {link.to_world(own.pivot), Quat(link.basis).normalized()},
                {false, false, false},
                own.slides ? 0 : 1};
    if (!own.slides) {
        const Quat onto_axis = shortest_arc(Vec3::UnitX(), own.axis);
        joint.limits = {.low = {degrees(own.low - own.reference), 0, 0},
                        .high = {degrees(own.high - own.reference), 0, 0},
                        .pre = joint.rest.rotation * onto_axis,
                        .post = onto_axis.conjugate()};
    }
    return joint;
}

void fix_to(RigidBody& body, const RigidBody& part, const WorldTransform& place) {
    add_mass(body, part.mass, place.to_world(part.mass_centre));
    for (const Ball& ball : part.shapes) {
        body.shapes.push_back({place.to_world(ball.centre), ball.radius});
    }
    body.has_mesh = body.has_mesh || part.has_mesh;
    body.unsupported = part.unsupported.empty() ? body.unsupported : part.unsupported;
}

/// Where the last link of a chain ends: at its furthest shape, or as far past its centre of mass as that is.
Joint end_of(const RigidBody& body, int joint) {
    const auto reach = [](const Ball& ball) { return ball.centre.norm() + ball.radius; };
    const Vec3 end = body.shapes.empty() ? Vec3(2 * body.mass_centre) : std::ranges::max(body.shapes, {}, reach).centre;
    return {.name = body.link + "_end",
            .parent = joint,
            .rest = {end},
            .can_translate = {false, false, false},
            .rotation_channels = 0,
            .is_end_site = true};
}

class ModelBuilder {
public:
    explicit ModelBuilder(const LinkTree& tree) : model_{.free_objects = tree.free_objects} {
        const std::vector<Link>& links = tree.links;
        if (!links.front().joints.empty()) {
            throw Error("its root " + excerpt(links.front().body.link) + " moves by joint " +
                        excerpt(links.front().joints.front().name) +
                        ", which is not supported; give it a free joint alone");
        }
        Flags bears_joints(links.size());
        for (int link = count(links) - 1; link > 0; --link) {
            if (bears_joints[link] != 0 || !links[link].joints.empty()) {
                bears_joints[links[link].parent] = 1;
            }
        }
        add_joint({.name = links.front().body.link}, {links.front().body.link});
        for (int link = 0; link < count(links); ++link) {
            add_link(links[link], bears_joints[link] == 0);
        }
    }

    void add_sole(const GivenSole& sole) {
        const auto link = std::ranges::find(model_.links, sole.link, &Attachment::name);
        if (link == model_.links.end()) {
            const auto distance = [&](const Attachment& one) { return edit_distance(one.name, sole.link); };
            throw Error("--sole: there is no link " + excerpt(sole.link) + "; the nearest name is " +
                        excerpt(std::ranges::min(model_.links, {}, distance).name));
        }
        RigidBody& body = *bodies_[link->joint];
        body.shapes.resize(std::exchange(body.is_sole, true) ? body.shapes.size() : 0);
        for (const double x : sole.x) {
            for (const double y : sole.y) {
                body.shapes.push_back({link->place.to_world({x, y, sole.z})});
            }
        }
    }

    [[nodiscard]] Model model() && {
        for (Joint& joint : model_.skeleton.joints) {
            if (joint.is_end_site) {
                joint = end_of(*bodies_[joint.parent], joint.parent);
            }
        }
        model_.character = find_robot_rig(model_.skeleton, {}).characters.front();
        for (Coordinate& coordinate : model_.coordinates) {
            coordinate.is_of_leg = std::ranges::any_of(model_.character.legs, [&](const Leg& leg) {
                return std::ranges::binary_search(leg.hinges, coordinate.joint);
            });
        }
        return std::move(model_);
    }

private:
    int add_joint(Joint joint, RigidBody body) {
        if (count(bodies_) > 2 * limits::robot_links) {
            throw Error("over " + std::to_string(limits::robot_links) + " joints are past the limits");
        }
        bodies_.push_back(joint.is_end_site ? nullptr : std::make_shared<RigidBody>(std::move(body)));
        joint.body = bodies_.back();
        model_.skeleton.joints.push_back(std::move(joint));
        return count(bodies_) - 1;
    }

    void add_link(const Link& link, bool is_last) {
        Attachment own{0, {}, link.body.mass_centre, link.body.link};
        if (link.parent != no_joint) {
            own.joint = model_.links[link.parent].joint;
            own.place = model_.links[link.parent].place * link.place;
        }
        for (const LinkJoint& joint : link.joints) {
            own.joint = add_joint(
                joint_of(joint, own.joint, own.place),
                {.link = own.name, .top_speed = joint.top_speed, .unsupported = joint.slides ? "slides" : ""});
            own.place = {.position = -joint.pivot};
            model_.coordinates.push_back({own.joint, joint.slides, joint.axis, joint.reference, joint.low, joint.high});
        }
        if (is_last && !link.joints.empty()) {
            add_joint({.parent = own.joint, .is_end_site = true}, {});
        }
        fix_to(*bodies_[own.joint], link.body, own.place);
        model_.links.push_back(std::move(own));
    }

    Model model_;
    std::vector<std::shared_ptr<RigidBody>> bodies_;  ///< By joint.
};

}  // namespace

Transform Model::local(const Coordinate& coordinate, double value) const {
    Transform pose = skeleton[coordinate.joint].rest;
    if (coordinate.slides) {
        pose.translation += pose.rotation * ((value - coordinate.reference) * coordinate.axis);
    } else {
        pose.rotation *= Quat(Eigen::AngleAxisd(value - coordinate.reference, coordinate.axis));
    }
    return pose;
}

Model parse_model(std::string bytes, const std::filesystem::path& path, const std::vector<GivenSole>& soles) {
    const XmlFiles xml(std::move(bytes), path);
    const std::string_view format = xml.root().name();
    if (format != "mujoco" && format != "robot") {
        xml.fail(xml.root(), "it begins with " + excerpt(format) +
                                 "; --robot takes an MJCF, which begins with <mujoco>, or a URDF, with <robot>");
    }
    const LinkTree tree = format == "mujoco" ? read_mjcf(xml) : read_urdf(xml);
    try {
        ModelBuilder builder(tree);
        std::ranges::for_each(soles, [&](const GivenSole& sole) { builder.add_sole(sole); });
        Model model = std::move(builder).model();
        model.files = xml.paths();
        return model;
    } catch (const Error& error) {
        throw Error(path.string() + ": " + error.what());
    }
}

}  // namespace footplant::robot
