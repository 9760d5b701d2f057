// MuJoCo's own format, as its XML reference has it.

#include <ranges>
#include <set>

#include "footplant/io/limits.h"
#include "footplant/io/robot/links.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

/// An element after the defaults that it inherits, the outermost first.
using Cascade = std::vector<Element>;

std::string_view text_of(const Cascade& cascade, const char* attribute, std::string_view usual = "") {
    for (const Element element : cascade) {
        usual = element.attribute(attribute).empty() ? usual : element.attribute(attribute).value();
    }
    return usual;
}

class MjcfReader {
public:
    explicit MjcfReader(const XmlFiles& xml) : xml_(xml), compiler_(xml.children(xml.root(), "compiler")) {
        if (text_of(compiler_, "coordinate") == "global") {
            xml.fail(compiler_.back(), "global coordinates are not supported; save the model again with MuJoCo 2.3.3");
        }
        angle_unit_ = text_of(compiler_, "angle") == "radian" ? 1 : radians(1);
        for (const Element defaults : xml.children(xml.root(), "default")) {
            add_class(defaults, "main", "");
        }
        for (const Element contacts : xml.children(xml.root(), "contact")) {
            for (const Element pair : xml.children(contacts, "pair")) {
                paired_.insert({pair.attribute("geom1").value(), pair.attribute("geom2").value()});
            }
        }
    }

    /// Of the bodies in the world, the robot is the one with the most joints.
    [[nodiscard]] LinkTree tree() {
        for (const Element world : xml_.children(xml_.root(), "worldbody")) {
            add_contents(world, {no_joint, "main"});
        }
        std::vector<int> tops(links_.size());
        std::map<int, std::size_t> joints;
        for (int link = 0; link < std::ssize(links_); ++link) {
            tops[link] = links_[link].parent == no_joint ? link : tops[links_[link].parent];
            joints[tops[link]] += links_[link].joints.size();
        }
        if (joints.empty()) {
            xml_.fail(xml_.root(), "the model has no body; give the file that has the robot's <worldbody>");
        }
        for (const Element equality : xml_.children(xml_.root(), "equality")) {
            std::ranges::for_each(xml_.children(equality), [&](Element constraint) { mark_tied(constraint); });
        }
        const int root = std::ranges::max_element(joints, {}, [](const auto& top) { return top.second; })->first;
        LinkTree tree{.free_objects = static_cast<int>(std::distance(free_.upper_bound(root), free_.end()))};
        for (int link = root; link < std::ssize(links_) && tops[link] == root; ++link) {
            tree.links.push_back(std::move(links_[link]));
            tree.links.back().parent -= link > root ? root : 0;
        }
        return tree;
    }

private:
    struct DefaultClass {
        std::string parent;
        std::vector<Element> elements;
    };

    /// Where an element stands.
    struct Scope {
        int link = no_joint;
        std::string child_class;
        WorldTransform frame;     ///< Of the `<frame>`s round it, in that link's.
        Vec3 up = Vec3::UnitZ();  ///< In that link's frame.
        bool weighs_geoms = false;
    };

    void add_class(Element defaults, const std::string& name, const std::string& parent) {
        if (!classes_.try_emplace(name, DefaultClass{parent}).second && !parent.empty()) {
            xml_.fail(defaults, "the default class " + excerpt(name) + " is defined twice; rename one");
        }
        classes_[name].elements.push_back(defaults);
        for (const Element inner : xml_.children(defaults, "default")) {
            add_class(inner, inner.attribute("class").as_string("main"), name);
        }
    }

    [[nodiscard]] Cascade cascade_of(Element element, const Scope& scope) const {
        Cascade cascade = {element};
        for (std::string name = element.attribute("class").as_string(scope.child_class.c_str()); !name.empty();) {
            const auto own = classes_.find(name);
            if (own == classes_.end()) {
                xml_.fail(element, "there is no default class " + excerpt(name) + "; define it, or include its file");
            }
            for (const Element defaults : own->second.elements | std::views::reverse) {
                const std::vector<Element> inherited = xml_.children(defaults, element.name());
                cascade.insert(cascade.begin(), inherited.begin(), inherited.end());
            }
            name = own->second.parent;
        }
        return cascade;
    }

    /// A shorter list keeps the rest of the inherited one.
    bool read(const Cascade& cascade, const char* attribute, std::span<double> numbers, std::size_t least = 0) const {
        bool is_found = false;
        for (const Element element : cascade) {
            is_found = xml_.read(element, attribute, numbers, least > 0 ? least : numbers.size()) || is_found;
        }
        return is_found;
    }

    [[nodiscard]] double number(const Cascade& cascade, const char* attribute, double usual) const {
        read(cascade, attribute, {&usual, 1});
        return usual;
    }

    [[nodiscard]] Vec3 vector(const Cascade& cascade, const char* attribute, Vec3 usual = Vec3::Zero()) const {
        read(cascade, attribute, {usual.data(), 3});
        return usual;
    }

    /// The shortest turn of Z to `direction`. To its opposite, that is about X.
    [[nodiscard]] static Quat turn_of_z(const Vec3& direction) {
        const Vec3 axis = unit_or(Vec3::UnitZ().cross(direction), Vec3::UnitX());
        return Quat(Eigen::AngleAxisd(std::atan2(direction.head<2>().norm(), direction.z()), axis));
    }

    /// Lower case turns about the moving axes, and upper case about the fixed ones.
    [[nodiscard]] Quat from_sequence(const Vec3& angles) const {
        const std::string_view sequence = text_of(compiler_, "eulerseq", "xyz");
        if (sequence.size() != 3 || sequence.find_first_not_of("xyzXYZ") != std::string_view::npos) {
            xml_.fail(compiler_.back(), "eulerseq must be three of the letters xyzXYZ; correct it");
        }
        Quat rotation = Quat::Identity();
        for (int i = 0; i < 3; ++i) {
            const Quat turn(Eigen::AngleAxisd(angle_unit_ * angles[i], Vec3::Unit(lower_case(sequence[i]) - 'x')));
            rotation = sequence[i] == lower_case(sequence[i]) ? rotation * turn : turn * rotation;
        }
        return rotation;
    }

    /// Any other form, inherited or not, goes before `quat`.
    [[nodiscard]] Quat rotation_of(const Cascade& cascade) const {
        std::array<double, 6> values{};
        const auto three = [&](int first) { return Vec3(&values.at(first)); };
        for (const Element element : cascade | std::views::reverse) {
            const auto has = [&](const char* name, std::size_t size) {
                return xml_.read(element, name, {values.data(), size}, size);
            };
            if (has("euler", 3)) {
                return from_sequence(three(0));
            }
            if (has("axisangle", 4)) {
                return Quat(Eigen::AngleAxisd(angle_unit_ * values[3], unit_or(three(0), Vec3::UnitZ())));
            }
            if (has("zaxis", 3)) {
                return turn_of_z(three(0));
            }
            if (has("xyaxes", values.size())) {
                const Vec3 x = unit_or(three(0), Vec3::UnitX());
                const Vec3 z = unit_or(x.cross(three(3)), x.unitOrthogonal());
                return Quat((Mat3() << x, z.cross(x), z).finished());
            }
        }
        read(cascade, "quat", {values.data(), 4});
        const Quat rotation(values[0], values[1], values[2], values[3]);
        return rotation.norm() > 1e-9 ? rotation.normalized() : Quat::Identity();
    }

    [[nodiscard]] WorldTransform place_of(const Cascade& cascade) const {
        return {rotation_of(cascade).toRotationMatrix(), vector(cascade, "pos")};
    }

    void add_contents(Element parent, const Scope& scope) {
        for (const Element element : xml_.children(parent)) {
            const std::string_view kind = element.name();
            if (kind == "body" || kind == "frame") {
                add_body_or_frame(element, scope);
            } else if (kind == "attach" || kind == "replicate" ||
                       (scope.link != no_joint && (kind == "composite" || kind == "flexcomp"))) {
                xml_.fail(element, '<' + std::string(kind) +
                                       "> is not supported; write the model out with MuJoCo's mj_saveLastXML");
            } else if (scope.link == no_joint) {
                continue;
            } else if (kind == "freejoint") {
                free_.insert(scope.link);
            } else if (kind == "joint") {
                add_joint(cascade_of(element, scope), scope);
            } else if (kind == "geom") {
                add_geom(cascade_of(element, scope), scope);
            } else if (kind == "site") {
                links_by_part_[{"site", element.attribute("name").value()}] = scope.link;
            } else if (kind == "inertial" && !scope.weighs_geoms) {
                add_mass(links_[scope.link].body, xml_.number(element, "mass", 0),
                         scope.frame.to_world(xml_.vector(element, "pos")));
            }
        }
    }

    void add_body_or_frame(Element element, Scope scope) {
        scope.child_class = element.attribute("childclass").as_string(scope.child_class.c_str());
        scope.frame = scope.frame * place_of({element});
        if (std::string_view(element.name()) == "body") {
            if (std::ssize(links_) >= limits::robot_links) {
                xml_.fail(element, "over " + std::to_string(limits::robot_links) + " bodies are past the limits");
            }
            links_.push_back({scope.link, scope.frame, {}, {.link = element.attribute("name").value()}});
            links_by_part_[{"body", links_.back().body.link}] = static_cast<int>(links_.size()) - 1;
            // A free joint replaces the place of the root.
            const Vec3 up = scope.link == no_joint ? scope.up : Vec3(scope.frame.basis.transpose() * scope.up);
            scope = {static_cast<int>(links_.size()) - 1,
                     scope.child_class,
                     {},
                     up,
                     text_of(compiler_, "inertiafromgeom") == "true" || xml_.children(element, "inertial").empty()};
        }
        add_contents(element, scope);
    }

    void add_joint(const Cascade& cascade, const Scope& scope) {
        const std::string_view type = text_of(cascade, "type", "hinge");
        if (type == "free") {
            free_.insert(scope.link);
            return;
        }
        LinkJoint joint{cascade.back().attribute("name").value(), type == "slide",
                        scope.frame.to_world(vector(cascade, "pos")),
                        scope.frame.basis * unit_or(vector(cascade, "axis", Vec3::UnitZ()), Vec3::Zero())};
        if (type != "hinge" && !joint.slides) {
            xml_.fail(cascade.back(), "joint " + excerpt(joint.name) + " is of type " + excerpt(type) +
                                          ", which is not supported; give a model with hinges");
        }
        if (joint.axis.isZero(0)) {
            xml_.fail(cascade.back(), "the axis of joint " + excerpt(joint.name) + " has no length; correct it");
        }
        const double unit = joint.slides ? 1 : angle_unit_;
        joint.reference = unit * number(cascade, "ref", 0);
        if (std::array<double, 2> range{};
            read(cascade, "range", range) && range[0] < range[1] && text_of(cascade, "limited") != "false") {
            joint.low = unit * range[0];
            joint.high = unit * range[1];
        }
        links_by_part_[{"joint", joint.name}] = scope.link;
        links_[scope.link].joints.push_back(std::move(joint));
    }

    void add_geom(const Cascade& cascade, const Scope& scope) {
        constexpr std::array<std::string_view, 5> kinds = {"sphere", "capsule", "cylinder", "ellipsoid", "box"};
        constexpr double usual_density = 1000;
        RigidBody& body = links_[scope.link].body;
        const auto* kind = std::ranges::find(kinds, text_of(cascade, "type", "sphere"));
        Primitive shape{.place = place_of(cascade)};
        if (kind == kinds.end() || !text_of(cascade, "mesh").empty()) {
            body.has_mesh = true;
            return;
        }
        shape.kind = static_cast<Primitive::Kind>(kind - kinds.begin());
        read(cascade, "size", {shape.size.data(), 3}, 1);
        if (std::array<double, 6> ends{}; read(cascade, "fromto", ends)) {
            const Vec3 from(ends.data());
            const Vec3 to(&ends[3]);
            const double half = (to - from).norm() / 2;
            shape.place = {turn_of_z(from - to).toRotationMatrix(), (from + to) / 2};
            shape.size = {shape.size[0], shape.kind < Primitive::Kind::ellipsoid ? half : shape.size[0], half};
        }
        shape.place = scope.frame * shape.place;
        if (scope.weighs_geoms) {
            add_mass(body, number(cascade, "mass", number(cascade, "density", usual_density) * shape.volume()),
                     shape.place.position);
        }
        const std::string name = cascade.back().attribute("name").value();
        if (number(cascade, "contype", 1) != 0 || number(cascade, "conaffinity", 1) != 0 ||
            (!name.empty() && paired_.contains(name))) {
            std::ranges::copy(shape.balls(scope.up), std::back_inserter(body.shapes));
        }
    }

    /// Marks the links whose motion an equality constraint ties to another's.
    void mark_tied(Element constraint) {
        const std::string kind = constraint.name();
        for (const pugi::xml_attribute end : constraint.attributes()) {
            // It is named as `body1`, `joint2` and so on.
            const std::string_view role = end.name();
            const auto link = links_by_part_.find({std::string(role.substr(0, role.size() - 1)), end.value()});
            if (link != links_by_part_.end() && constraint.attribute("active").as_bool(true)) {
                links_[link->second].body.unsupported =
                    (kind == "joint" ? "is coupled to another" : "is in a closed chain") +
                    (" by the equality <" + kind + "> " + excerpt(constraint.attribute("name").as_string(end.value())));
            }
        }
    }

    const XmlFiles& xml_;
    Cascade compiler_;
    double angle_unit_ = 1;
    std::map<std::string, DefaultClass> classes_ = {{"main", {}}};
    std::set<std::string> paired_;  ///< Geoms that collide whatever their `contype`.
    std::vector<Link> links_;
    std::set<int> free_;
    std::map<std::pair<std::string, std::string>, int> links_by_part_;  ///< By its kind and its name.
};

}  // namespace

LinkTree read_mjcf(const XmlFiles& xml) {
    return MjcfReader(xml).tree();
}

}  // namespace footplant::robot
