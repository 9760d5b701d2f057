#include "footplant/io/robot/orders.h"

#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

/// The factor by which a hypothesis must be more plausible: than the other one, or than the usual one.
constexpr double clear_lead_of_order = 1.5;
constexpr double lead_over_usual = 2;
/// In metres. A stored foot that is further from the model's is another robot's.
constexpr double same_foot = 0.02;

struct JointOrder {
    std::string name;
    std::vector<int> places;  ///< As Trajectory::order.
};

/// The model's own first.
std::vector<JointOrder> joint_orders_of(const Model& model) {
    const int size = count(model.coordinates);
    const auto sorted_by = [&](bool is_by_depth, bool is_by_name) {
        const auto key_of = [&](int index) {
            const std::vector<int> chain = model.skeleton.with_ancestors({model.coordinates[index].joint});
            return std::pair{is_by_depth ? chain.size() : 0,
                             tabulate<std::string>(is_by_name ? count(chain) : 0,
                                                   [&](int i) { return model.skeleton[chain[i]].name; })};
        };
        const auto keys = tabulate<decltype(key_of(0))>(size, key_of);
        std::vector<int> sorted = tabulate<int>(size, std::identity());
        std::ranges::stable_sort(
            sorted, {}, [&](int index) -> const auto& { return keys[index]; });
        std::vector<int> places(size);
        for (int place = 0; place < size; ++place) {
            places[sorted[place]] = place;
        }
        return places;
    };
    std::vector<int> swapped = sorted_by(false, false);
    const auto index_of = [&](int joint) {
        return std::ranges::find(model.coordinates, joint, &Coordinate::joint) - model.coordinates.begin();
    };
    const std::vector<Leg>& legs = model.character.legs;
    for (std::size_t leg = 0; leg + 1 < legs.size() && legs.size() > 2; leg += 2) {
        for (std::size_t i = 0; i < std::min(legs[leg].hinges.size(), legs[leg + 1].hinges.size()); ++i) {
            std::swap(swapped[index_of(legs[leg].hinges[i])], swapped[index_of(legs[leg + 1].hinges[i])]);
        }
    }
    std::vector<JointOrder> orders;
    for (JointOrder order : {JointOrder{"depth first", sorted_by(false, false)},
                             {"breadth first, by name", sorted_by(true, true)},
                             {"breadth first", sorted_by(true, false)},
                             {"depth first, by name", sorted_by(false, true)},
                             {"depth first, left and right legs swapped", swapped}}) {
        if (std::ranges::count(orders, order.places, &JointOrder::places) == 0) {
            orders.push_back(std::move(order));
        }
    }
    return orders;
}

/// Up to `most` frames that have another after them, or the only one.
std::vector<int> interval_starts(int frames, int most) {
    return arrays::evenly_spaced(std::max(frames - 1, 1), most);
}

/// What speaks against one way to read a trajectory, as means over its frames. Lengths are for the reference body.
struct Evidence {
    double slide = 0;        ///< The speed of the stillest point of any sole.
    double tilt = 0;         ///< The angle of the lowest foot from flat.
    double height = 0;       ///< The distance of the body's lowest point from the floor.
    double upright = 0;      ///< The cosine of the root's tilt.
    double past_limits = 0;  ///< The share of the legs' angles that are far past their limits.

    /// What is added to each is about what a true hypothesis has.
    [[nodiscard]] double cost() const { return (slide + 0.02) * (tilt + 0.2) * (height + 0.15) * (past_limits + 0.02); }
    [[nodiscard]] bool slides_no_more_than(const Evidence& other) const { return slide < 1.1 * other.slide + 0.01; }
};

/// Of one pose, without its angles. `later` is the pose so many `seconds` after it.
Evidence evidence_in(const std::vector<WorldTransform>& pose, const std::vector<WorldTransform>& later, double seconds,
                     const Model& model) {
    constexpr double tilt_of_lying = 0.5;  // It speaks neither for nor against.
    const double scale = model.character.scale;
    Evidence least{INFINITY, 0, INFINITY};
    for (const Leg& leg : model.character.legs) {
        const Vec3 up = leg.sole.can_pitch ? Vec3(pose[leg.ankle].basis * leg.sole.forward.cross(leg.sole.left))
                                           : Vec3(pose[0].basis.col(2));
        for (const ContactSite& point : leg.sole.points) {
            const Vec3 place = scale * pose[point.joint].to_world(point.offset);
            least.slide =
                std::min(least.slide, (scale * later[point.joint].to_world(point.offset) - place).norm() / seconds);
            least.tilt =
                place.z() - point.radius < least.height ? std::acos(std::clamp(up.z(), -1.0, 1.0)) : least.tilt;
            least.height = std::min(least.height, place.z() - point.radius);
        }
    }
    const auto height_of = [&](const WorldTransform& joint) { return scale * joint.position.z(); };
    const double lowest = height_of(std::ranges::min(pose, {}, height_of));
    const bool lies = lowest < least.height - 0.02 || height_of(pose.front()) < least.height + 0.2;
    return {least.slide, lies ? tilt_of_lying : least.tilt, std::abs(std::min(least.height, lowest)),
            pose.front().basis(2, 2)};
}

Evidence evidence_of(const Trajectory& trajectory, const Model& model, double fps) {
    constexpr int enough_frames = 100;
    constexpr double far = 0.3;
    const std::vector<int> samples = interval_starts(trajectory.frames, enough_frames);
    const auto of_legs = static_cast<double>(std::ranges::count(model.coordinates, true, &Coordinate::is_of_leg));
    Evidence mean;
    for (const int frame : samples) {
        const int next = std::min(frame + sparse_stride(1 / fps), trajectory.frames - 1);
        Evidence own = evidence_in(trajectory.pose(model, frame), trajectory.pose(model, next),
                                   std::max(next - frame, 1) / fps, model);
        for (int index = 0; index < count(model.coordinates); ++index) {
            const Coordinate& one = model.coordinates[index];
            const double value = trajectory.value(model, index, frame);
            own.past_limits += one.is_of_leg && (value < one.low - far || value > one.high + far) ? 1 / of_legs : 0;
        }
        for (const auto part :
             {&Evidence::slide, &Evidence::tilt, &Evidence::height, &Evidence::upright, &Evidence::past_limits}) {
            mean.*part += own.*part / count(samples);
        }
    }
    return mean;
}

/// How far the stored bodies are from the links, in metres: all on the mean, and the worst foot.
struct BodyMisfit {
    double all = 0;
    double feet = 0;
};

BodyMisfit body_misfit(const Trajectory& trajectory, const Model& model) {
    constexpr int enough_frames = 8;
    constexpr double unrelated = 0.1;
    const std::vector<int> samples = interval_starts(trajectory.frames, enough_frames);
    const auto poses = tabulate<std::vector<WorldTransform>>(count(samples),
                                                             [&](int i) { return trajectory.pose(model, samples[i]); });
    Signal nearest_to_joint(model.skeleton.size(), INFINITY);
    BodyMisfit misfit;
    for (const StoredBody& body : trajectory.bodies) {
        const auto places = tabulate<Vec3>(body.position.exists() ? count(samples) : 0,
                                           [&](int i) { return body.world_position(poses[i][0], samples[i]); });
        double nearest = unrelated;
        for (const Attachment& link : model.links) {
            double distance = places.empty() ? INFINITY : 0;
            for (int i = 0; i < count(places); ++i) {
                distance += (poses[i][link.joint].to_world(link.place.position) - places[i]).norm() / count(places);
            }
            nearest = std::min(nearest, distance);
            nearest_to_joint[link.joint] = std::min(nearest_to_joint[link.joint], distance);
        }
        misfit.all += nearest / count(trajectory.bodies);
    }
    for (const Leg& leg : model.character.legs) {
        misfit.feet = std::max(misfit.feet, nearest_to_joint[leg.hinges.back()]);
    }
    return misfit;
}

/// One way to read a trajectory.
struct Hypothesis {
    RotationKind kind = RotationKind::wxyz;
    JointOrder order;
    Evidence evidence;
    BodyMisfit misfit;

    [[nodiscard]] bool fits_bodies() const { return misfit.feet < same_foot; }
};

std::string name_of(RotationKind kind) {
    return kind == RotationKind::wxyz ? "wxyz" : kind == RotationKind::xyzw ? "xyzw" : "euler";
}

void require_unit_quaternions(const Trajectory& trajectory) {
    const Series& rotation = trajectory.rotation;
    for (int frame = 0; frame < trajectory.frames && rotation.columns.size() == 4; ++frame) {
        const double length = std::hypot(rotation.vector(frame).norm(), rotation.at(frame, 3));
        if (std::abs(length - 1) > 0.1) {
            throw Error(rotation.array->name() + ": the root's quaternion at frame " + std::to_string(frame) +
                        " has a length of " + number_text(rounded_for_report(length)) +
                        "; check that it follows the root's position, and normalise it");
        }
    }
}

/// Whether the motion clearly speaks for the order of the joints in `one`. The feet of a body that lies tell nothing.
bool has_better_joints(const Hypothesis& one, const Hypothesis& usual) {
    const Evidence& own = one.evidence;
    const Evidence& other = usual.evidence;
    if (one.fits_bodies() || usual.fits_bodies()) {
        return one.fits_bodies() && (!usual.fits_bodies() || one.misfit.all < usual.misfit.all);
    }
    const bool is_stiller = other.upright > 0.7 && own.slides_no_more_than(other);
    const bool is_within_limits = lead_over_usual * (own.past_limits + 0.01) < other.past_limits;
    return (is_stiller || is_within_limits) && lead_over_usual * own.cost() < other.cost();
}

/// The best order of the joints for one order of the quaternion.
Hypothesis best_hypothesis(Trajectory trajectory, RotationKind kind, const Model& model, double fps) {
    trajectory.rotation_kind = kind;
    std::vector<Hypothesis> hypotheses;
    const JointOrder as_named{"as named", trajectory.order};
    const std::vector<JointOrder> orders = trajectory.order.empty() ? joint_orders_of(model) : std::vector{as_named};
    for (const JointOrder& order : orders) {
        trajectory.order = order.places;
        Hypothesis hypothesis{kind, order, evidence_of(trajectory, model, fps), body_misfit(trajectory, model)};
        if (hypotheses.empty() || has_better_joints(hypothesis, hypotheses.front())) {
            hypotheses.push_back(std::move(hypothesis));
        }
    }
    return std::ranges::min(hypotheses, {}, [](const Hypothesis& one) {
        return std::pair{one.fits_bodies() ? one.misfit.all : INFINITY, one.evidence.cost()};
    });
}

/// The same for the order of the quaternion. Being more upright is not enough, if the feet slide more.
bool beats(const Hypothesis& one, const Hypothesis& other, double lead) {
    if (one.fits_bodies() != other.fits_bodies()) {
        return one.fits_bodies();
    }
    return lead * one.evidence.cost() < other.evidence.cost() && one.evidence.slides_no_more_than(other.evidence);
}

/// Bodies in the world's frame are all that shows the order of the joints. Those in the root's frame are an extra,
/// which their maker may have placed on a simpler model, so a motion that plainly walks on this one outweighs them.
void check_bodies(const Hypothesis& hypothesis, const Trajectory& trajectory, const Model& model,
                  arrays::Contents& contents) {
    // A quadruped's toes are few, and are often not where any link is.
    const auto placed =
        std::ranges::count_if(trajectory.bodies, [](const StoredBody& body) { return body.position.exists(); });
    if (!trajectory.order.empty() || placed < std::ssize(model.coordinates) || hypothesis.fits_bodies()) {
        return;
    }
    const Evidence& evidence = hypothesis.evidence;
    const bool walks =
        evidence.slide < 0.3 && evidence.tilt < 0.4 && evidence.height < 0.2 && evidence.past_limits == 0;
    const std::string problem = "in no known order of the joints are its bodies where " + model.file_name() +
                                " puts the feet; give --robot the model that it was made for";
    if (!walks || !trajectory.bodies.back().is_local) {
        throw Error(contents.file->path().string() + ": " + problem + ", or add 'joint_names'");
    }
    contents.warnings.push_back({"other_model", problem + ", if that is another"});
}

void require_fit(const Hypothesis& hypothesis, const Model& model, const std::string& place) {
    constexpr double max_past_limits = 0.1;
    constexpr double highest = 5;
    const std::string advice = "; give --robot the model that it was made for";
    if (hypothesis.evidence.past_limits > max_past_limits) {
        throw Error(place + ": " + std::to_string(std::lround(100 * hypothesis.evidence.past_limits)) +
                    "% of the legs' angles are far past the limits of " + model.file_name() + advice +
                    ", and angles in radians");
    }
    // A sprint has the first of these, and a rough retargeting the second.
    if (hypothesis.evidence.slide > 1 && hypothesis.evidence.past_limits > 0.01) {
        throw Error(place + ": on " + model.file_name() + " no foot is ever still, and the legs pass their limits" +
                    advice);
    }
    if (hypothesis.evidence.height > highest) {
        throw Error(place + ": the feet are " +
                    std::to_string(std::llround(hypothesis.evidence.height / model.character.scale)) +
                    " m from the floor; give the root's position in metres, with Z up");
    }
}

}  // namespace

void find_orders(Trajectory& trajectory, const Model& model, QuaternionOrder given, arrays::Contents& contents) {
    using enum RotationKind;
    require_unit_quaternions(trajectory);
    const std::string place = contents.file->path().string();
    const double fps = is_usable_rate(contents.takes.front().fps) ? contents.takes.front().fps : trajectory.usual_fps;
    const bool is_unknown = given == QuaternionOrder::automatic && trajectory.rotation_kind != euler;
    const RotationKind first = is_unknown || trajectory.rotation_kind == euler ? trajectory.rotation_kind
                               : given == QuaternionOrder::wxyz                ? wxyz
                                                                               : xyzw;
    Hypothesis hypothesis = best_hypothesis(trajectory, first, model, fps);
    bool is_clear = !is_unknown || trajectory.has_usual_order;
    if (is_unknown) {
        const Hypothesis rival = best_hypothesis(trajectory, first == wxyz ? xyzw : wxyz, model, fps);
        is_clear =
            is_clear || beats(hypothesis, rival, clear_lead_of_order) || beats(rival, hypothesis, clear_lead_of_order);
        hypothesis = beats(rival, hypothesis, trajectory.has_usual_order ? lead_over_usual : clear_lead_of_order)
                         ? rival
                         : hypothesis;
    }
    check_bodies(hypothesis, trajectory, model, contents);
    require_fit(hypothesis, model, place);
    if (!is_clear) {
        throw Error(place +
                    ": the motion does not show whether the root's quaternion is wxyz, as MuJoCo has it, or xyzw, as "
                    "Unitree's data has; give --quat wxyz or --quat xyzw");
    }
    if (hypothesis.kind != first && trajectory.has_usual_order) {
        contents.warnings.push_back({"quaternion_order", "its quaternions are read as " + name_of(hypothesis.kind) +
                                                             ", which fits the motion far better than the usual " +
                                                             name_of(first) + "; if that is wrong, give --quat"});
    }
    trajectory.rotation_kind = hypothesis.kind;
    trajectory.order = hypothesis.order.places;
    contents.facts.push_back({"quaternions", name_of(hypothesis.kind)});
    contents.facts.push_back({"joint_order", hypothesis.order.name});
}

}  // namespace footplant::robot
