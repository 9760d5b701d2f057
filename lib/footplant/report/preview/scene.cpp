#include "footplant/report/preview/scene.h"

#include <numeric>

#include "footplant/motion/knee.h"
#include "footplant/pipeline/take.h"

namespace footplant::preview {
namespace {

Character character_of(const TakeResult& take, const RigOptions& options) {
    Character character{.pelvis = take.pelvis.index,
                        .leg_length = take.leg_length,
                        .scale = options.unit.value_or(reference_leg_length / take.leg_length)};
    for (const FootResult& foot : take.feet) {
        character.legs.push_back({foot.name, foot.hip.index, foot.knee.index, foot.ankle.index,
                                  foot.toe_joint ? foot.toe_joint->index : no_joint, to_vector(foot.toe_offset)});
    }
    return character;
}

StickFigure figure_to_draw(const Document& document, const Figure& figure, const Result& result,
                           const TakeResult& take) {
    constexpr int most_samples = 12;
    const int samples = std::min(take.frames, most_samples);
    std::vector<int> joints(document.skeleton().size());
    std::iota(joints.begin(), joints.end(), 0);
    const auto frames = tabulate<int>(samples, [&](int i) { return i * (take.frames / samples); });
    std::vector<int> others;
    for (const TakeResult& other : result.takes) {
        if (other.index == take.index && other.pelvis.index != take.pelvis.index) {
            others.push_back(other.pelvis.index);
        }
    }
    return stick_figure(figure, document.evaluate({take.index, joints, {}, frames}), others);
}

/// In the file's own world.
Version version_of(const Document& document, const Figure& figure, const Scene& scene, int take) {
    const std::vector<Mark>& marks = scene.figure.marks;
    std::vector<int> joints = figure.moving_joints();
    for (const Mark& mark : marks) {
        joints.push_back(mark.joint);
    }
    joints = figure.skeleton().with_ancestors(joints);
    const Clip clip = document.evaluate({take, joints});
    Version version{std::vector(marks.size(), Path(clip.frames()))};
    std::vector<Placement> pose;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        place_joints(figure.skeleton(), clip, frame, joints, pose, figure.world());
        for (int mark = 0; mark < count(marks); ++mark) {
            version.marks[mark][frame] = pose[marks[mark].joint].to_world(marks[mark].offset);
        }
    }
    const Body body = figure.trace(clip, scene.dt);
    version.pelvis = body.pelvis;
    for (const LegPath& leg : body.legs) {
        version.knees.push_back(bends_of(leg));
    }
    return version;
}

double ground_turn_at(const TakeResult& take, int frame) {
    for (const RangeResult& range : take.ranges) {
        if (frame >= range.frames.start && frame < range.frames.end) {
            return radians(range.ground_turn);
        }
    }
    return radians(take.ground_turn);
}

/// The ground's travel starts afresh with each range. Here it goes on from where it was.
std::vector<Carry> carries_of(const TakeResult& take, const Figure& figure, const Scene& scene) {
    const std::vector<Point>& travel = take.ground_travel;
    const Flags has_moved =
        tabulate<std::uint8_t>(count(travel), [&](int frame) { return !to_vector(travel[frame]).isZero(0); });
    std::vector<Carry> carries;
    for (const FrameRange run : runs_of(has_moved)) {
        const int origin = std::max(run.start - 1, 0);
        // The ground turns about the mean place of the pelvis.
        Vec3 centre = Vec3::Zero();
        for (int frame = origin; frame < run.end; ++frame) {
            centre += level(scene.before.pelvis[frame]) / (run.end - origin);
        }
        const Carry so_far = carries.empty() ? Carry{} : carries.back();
        carries.resize(run.start, so_far);
        for (int frame = run.start; frame < run.end; ++frame) {
            const double angle = ground_turn_at(take, frame) * (frame - origin) * scene.dt;
            Carry ground{std::cos(angle), std::sin(angle)};
            ground.shift = centre - ground.turned(centre) + figure.world().to_world(to_vector(travel[frame]));
            carries.push_back(so_far.after(ground.inverse()));
        }
    }
    if (!carries.empty()) {
        carries.resize(take.frames, Carry(carries.back()));
    }
    return carries;
}

double floor_of(const TakeResult& take, const Figure& figure, const Scene& scene) {
    if (take.floor) {
        return take.floor->height * figure.character().scale;
    }
    double lowest = scene.before.marks.front().front().y();
    for (const FootMarks& foot : scene.figure.feet) {
        for (const Vec3& toe : scene.before.marks[foot.toe]) {
            lowest = std::min(lowest, toe.y());
        }
    }
    return lowest;
}

void put_on_ground(Version& version, double floor, const std::vector<Carry>& carries) {
    for (Path& path : version.marks) {
        for (int frame = 0; frame < count(path); ++frame) {
            path[frame] = (carries.empty() ? path[frame] : carries[frame].moved(path[frame])) - floor * Vec3::UnitY();
        }
    }
}

}  // namespace

Scene scene_of(const Document& original, const Document* cleaned, const Result& result, const TakeResult& take,
               const Options& options) {
    const Character character = character_of(take, options.rig);
    const Figure figure(original.skeleton(), character, result.up);
    Scene scene{.dt = take.fps > 0 ? 1 / take.fps : 1,
                .size = character.leg_length * character.scale / reference_leg_length,
                .figure = figure_to_draw(original, figure, result, take)};
    scene.before = version_of(original, figure, scene, take.index);
    scene.carries = carries_of(take, figure, scene);
    const double floor = floor_of(take, figure, scene);
    put_on_ground(scene.before, floor, scene.carries);
    if (cleaned != nullptr && take.changed) {
        // A root that follows the feet has taken the ground's travel into itself.
        const bool travels = settings_for(original.takes()[take.index], options).root == RootMode::follow;
        scene.after = version_of(*cleaned, figure, scene, take.index);
        put_on_ground(*scene.after, floor, travels ? std::vector<Carry>() : scene.carries);
    }
    return scene;
}

}  // namespace footplant::preview
