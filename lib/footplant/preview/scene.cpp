#include "footplant/preview/scene.h"

#include "footplant/core/motion/knee.h"

namespace footplant::preview {
namespace {

Character character_of(const TakeResult& take) {
    Character character{.pelvis = take.pelvis.index, .leg_length = take.leg_length, .scale = take.scale};
    for (const FootResult& foot : take.feet) {
        character.legs.push_back({foot.name, foot.hip.index, foot.knee.index, foot.ankle.index,
                                  foot.toe_joint ? foot.toe_joint->index : no_joint, to_vector(foot.toe_offset)});
    }
    return character;
}

StickFigure figure_to_draw(const Document& document, const BodyModel& model, const Result& result,
                           const TakeResult& take) {
    constexpr int most_samples = 12;
    const int samples = std::min(take.frames, most_samples);
    const std::vector<int> joints = document.skeleton().all_joints();
    const auto frames = tabulate<int>(samples, [&](int i) { return i * (take.frames / samples); });
    std::vector<int> others;
    for (const TakeResult& other : result.takes) {
        if (other.index == take.index && other.pelvis.index != take.pelvis.index) {
            others.push_back(other.pelvis.index);
        }
    }
    return stick_figure(model, document.evaluate({take.index, joints, {}, frames}), others);
}

/// In the file's own world.
Version version_of(const Document& document, const BodyModel& model, const Scene& scene, int take) {
    const std::vector<Mark>& marks = scene.figure.marks;
    std::vector<int> joints = model.moving_joints();
    for (const Mark& mark : marks) {
        joints.push_back(mark.joint);
    }
    joints = model.skeleton().with_ancestors(joints);
    const Clip clip = document.evaluate({take, joints});
    Version version{std::vector(marks.size(), Path(clip.frames()))};
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        forward_kinematics(model.skeleton(), clip, frame, joints, pose, model.world());
        for (int mark = 0; mark < count(marks); ++mark) {
            version.marks[mark][frame] = pose[marks[mark].joint].to_world(marks[mark].offset);
        }
    }
    const Body body = model.body_of(clip, scene.dt);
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
std::vector<GroundTransform> ground_transforms(const TakeResult& take, const BodyModel& model, const Scene& scene) {
    const std::vector<Point>& travel = take.ground_travel;
    const Flags has_moved =
        tabulate<std::uint8_t>(count(travel), [&](int frame) { return !to_vector(travel[frame]).isZero(0); });
    std::vector<GroundTransform> ground;
    for (const FrameRange run : runs_of(has_moved)) {
        const int origin = std::max(run.start - 1, 0);
        // The ground turns about the mean place of the pelvis.
        Vec3 centre = Vec3::Zero();
        for (int frame = origin; frame < run.end; ++frame) {
            centre += horizontal(scene.before.pelvis[frame]) / (run.end - origin);
        }
        const GroundTransform so_far = ground.empty() ? GroundTransform{} : ground.back();
        ground.resize(run.start, so_far);
        for (int frame = run.start; frame < run.end; ++frame) {
            const double angle = ground_turn_at(take, frame) * (frame - origin) * scene.dt;
            GroundTransform passed{std::cos(angle), std::sin(angle)};
            passed.shift = centre - passed.turned(centre) + model.world().to_world(to_vector(travel[frame]));
            ground.push_back(so_far.after(passed.inverse()));
        }
    }
    if (!ground.empty()) {
        ground.resize(take.frames, GroundTransform(ground.back()));
    }
    return ground;
}

double floor_of(const TakeResult& take, const BodyModel& model, const Scene& scene) {
    if (take.floor) {
        return take.floor->height * model.character().scale;
    }
    double lowest = scene.before.marks.front().front().y();
    for (const FootMarks& foot : scene.figure.feet) {
        for (const Vec3& toe : scene.before.marks[foot.toe]) {
            lowest = std::min(lowest, toe.y());
        }
    }
    return lowest;
}

void put_on_ground(Version& version, double floor, const std::vector<GroundTransform>& ground) {
    for (Path& path : version.marks) {
        for (int frame = 0; frame < count(path); ++frame) {
            path[frame] = (ground.empty() ? path[frame] : ground[frame].moved(path[frame])) - floor * Vec3::UnitY();
        }
    }
}

}  // namespace

Scene scene_of(const Document& original, const Document* cleaned, const Result& result, const TakeResult& take) {
    const Character character = character_of(take);
    const BodyModel model(original.skeleton(), character, result.up);
    Scene scene{.dt = take.fps > 0 ? 1 / take.fps : 1,
                .size = character.leg_length * character.scale / reference_leg_length,
                .figure = figure_to_draw(original, model, result, take)};
    scene.before = version_of(original, model, scene, take.index);
    scene.ground = ground_transforms(take, model, scene);
    const double floor = floor_of(take, model, scene);
    put_on_ground(scene.before, floor, scene.ground);
    if (cleaned != nullptr && take.changed) {
        scene.after = version_of(*cleaned, model, scene, take.index);
        put_on_ground(*scene.after, floor, take.root_follows ? std::vector<GroundTransform>() : scene.ground);
    }
    return scene;
}

}  // namespace footplant::preview
