// ROS's format, as MuJoCo reads it.

#include "footplant/io/limits.h"
#include "footplant/io/robot/links.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

class UrdfReader {
public:
    explicit UrdfReader(const XmlFiles& xml) : xml_(xml) {
        for (const Element element : xml.children(xml.root())) {
            const std::string_view kind = element.name();
            if (kind.starts_with("xacro:")) {
                xml.fail(element, "this is a xacro file; expand it into a URDF with `xacro`");
            }
            if (kind == "link" && !links_.emplace(element.attribute("name").value(), element).second) {
                xml.fail(element,
                         "there are two links named " + excerpt(element.attribute("name").value()) + "; rename one");
            }
        }
        if (std::ssize(links_) > limits::robot_links) {
            xml.fail(xml.root(), "over " + std::to_string(limits::robot_links) + " links are past the limits");
        }
        for (const Element joint : xml.children(xml.root(), "joint")) {
            joints_from_[link_at(joint, "parent")].push_back(joint);
            if (!joints_to_.emplace(link_at(joint, "child"), joint).second) {
                xml.fail(joint, "joint " + excerpt(joint.attribute("name").value()) +
                                    " closes a chain, which is not supported; give each link one parent");
            }
        }
    }

    [[nodiscard]] LinkTree tree() && {
        std::vector<std::string> roots;
        for (const auto& [name, link] : links_) {
            if (!joints_to_.contains(name) && joints_from_.contains(name)) {
                roots.push_back(name);
            }
        }
        if (roots.size() != 1) {
            xml_.fail(xml_.root(), "its joints make " + std::to_string(roots.size()) +
                                       " trees of links, not one; join them, with no loop");
        }
        const std::vector<Element>& first = joints_from_[roots.front()];
        const bool is_world = first.size() == 1 && (roots.front() == "world" || type_of(first.front()) == "floating");
        add_link(is_world ? link_at(first.front(), "child") : roots.front(), {}, Vec3::UnitZ());
        if (tree_.links.size() + (is_world ? 1 : 0) != joints_to_.size() + 1) {
            xml_.fail(xml_.root(),
                      "some of its links hang from each other in a loop; join them to " + excerpt(roots.front()));
        }
        return std::move(tree_);
    }

private:
    [[nodiscard]] static std::string_view type_of(Element joint) { return joint.attribute("type").value(); }

    [[nodiscard]] std::string link_at(Element joint, const char* end) const {
        std::string name = joint.child(end).attribute("link").value();
        if (!links_.contains(name)) {
            xml_.fail(joint, "the " + std::string(end) + " of joint " + excerpt(joint.attribute("name").value()) +
                                 ", " + excerpt(name) + ", is no link; correct its name");
        }
        return name;
    }

    [[nodiscard]] WorldTransform origin_of(Element element) const {
        const Element origin = element.child("origin");
        return {from_euler(degrees(1) * xml_.vector(origin, "rpy"), EulerOrder::xyz).toRotationMatrix(),
                xml_.vector(origin, "xyz")};
    }

    [[nodiscard]] std::optional<Primitive> primitive_of(Element collision) const {
        using enum Primitive::Kind;
        const Element shape =
            collision.child("geometry").find_child([](Element one) { return one.type() == pugi::node_element; });
        const std::string_view kind = shape.name();
        if (kind == "box") {
            return Primitive{box, xml_.vector(shape, "size") / 2, origin_of(collision)};
        }
        if (kind != "sphere" && kind != "cylinder" && kind != "capsule") {
            return std::nullopt;
        }
        return Primitive{kind == "sphere"    ? sphere
                         : kind == "capsule" ? capsule
                                             : cylinder,
                         {xml_.number(shape, "radius", 0), xml_.number(shape, "length", 0) / 2, 0},
                         origin_of(collision)};
    }

    /// The link that hangs from it, without its body.
    [[nodiscard]] Link link_of(Element element, int parent) const {
        const std::string_view type = type_of(element);
        Link link{parent, origin_of(element)};
        if (type == "fixed") {
            return link;
        }
        LinkJoint joint{.name = element.attribute("name").value(),
                        .slides = type == "prismatic",
                        .axis = unit_or(xml_.vector(element.child("axis"), "xyz", Vec3::UnitX()), Vec3::Zero())};
        if (type != "revolute" && type != "continuous" && !joint.slides) {
            xml_.fail(element, "joint " + excerpt(joint.name) + " is of type " + excerpt(type) +
                                   ", which is not supported; give a model with revolute joints");
        }
        if (joint.axis.isZero(0)) {
            xml_.fail(element, "the axis of joint " + excerpt(joint.name) + " has no length; correct it");
        }
        const Element limit = element.child("limit");
        if (const double low = xml_.number(limit, "lower", 0), high = xml_.number(limit, "upper", 0);
            low < high && type != "continuous") {
            joint.low = low;
            joint.high = high;
        }
        const double speed = xml_.number(limit, "velocity", 0);
        joint.top_speed = speed > 0 ? speed : joint.top_speed;
        if (const Element mimic = element.child("mimic"); !mimic.empty()) {
            link.body.unsupported = "mimics " + excerpt(mimic.attribute("joint").value());
        }
        link.joints = {joint};
        return link;
    }

    /// `up` is in its parent's frame.
    void add_link(const std::string& name, Link link, Vec3 up) {
        const Element element = links_.at(name);
        up = link.place.basis.transpose() * up;
        link.body.link = name;
        const Element inertial = element.child("inertial");
        add_mass(link.body, xml_.number(inertial.child("mass"), "value", 0), origin_of(inertial).position);
        link.body.has_mesh =
            !element.find_node([](Element one) { return std::string_view(one.name()) == "mesh"; }).empty();
        for (const Element collision : element.children("collision")) {
            if (const std::optional<Primitive> shape = primitive_of(collision)) {
                std::ranges::copy(shape->balls(up), std::back_inserter(link.body.shapes));
            }
        }
        const int index = static_cast<int>(tree_.links.size());
        tree_.links.push_back(std::move(link));
        for (const Element joint : joints_from_[name]) {
            add_link(link_at(joint, "child"), link_of(joint, index), up);
        }
    }

    const XmlFiles& xml_;
    std::map<std::string, Element> links_;
    std::map<std::string, std::vector<Element>> joints_from_;  ///< By link, as is the next.
    std::map<std::string, Element> joints_to_;
    LinkTree tree_;
};

}  // namespace

LinkTree read_urdf(const XmlFiles& xml) {
    return UrdfReader(xml).tree();
}

}  // namespace footplant::robot
