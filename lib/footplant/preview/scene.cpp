#include "footplant/preview/scene.h"

#include "footplant/core/motion/knee.h"
#include "footplant/core/rig/subset.h"

namespace footplant::preview {
namespace {

Character character_of(const TakeResult& take) {
    Character character{.pelvis = take.pelvis.index, .leg_length = take.leg_length, .scale = take.scale};
    for (const FootResult& foot : take.feet) {
        character.legs.push_back({foot.name, foot.hip.index, foot.knee.index, foot.ankle.index,
                                  foot.toe_joint ? foot.toe_joint->index : no_joint, to_vector(foot.toe_offset)});
    }
    for (const ArmResult& arm : take.arms) {
        character.arms.push_back({arm.name, arm.shoulder.index, arm.elbow.index, arm.wrist.index});
    }
    return character;
}

/// Each character with all that hangs from its pelvis, or from a joint above no other pelvis.
std::vector<Subset> bodies_of(const Skeleton& skeleton, std::span<const TakeResult> characters) {
    constexpr int nobody = -1;
    constexpr int several = -2;
    std::vector<int> owners(skeleton.size(), nobody);
    for (int character = 0; character < std::ssize(characters); ++character) {
        for (int joint = characters[character].pelvis.index; joint != no_joint; joint = skeleton[joint].parent) {
            owners[joint] = owners[joint] == nobody ? character : several;
        }
    }
    for (int character = 0; character < std::ssize(characters); ++character) {
        owners[characters[character].pelvis.index] = character;
    }
    std::vector<std::vector<int>> owned(characters.size());
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        if (const int parent = skeleton[joint].parent; owners[joint] == nobody && parent != no_joint) {
            owners[joint] = owners[parent];
        }
        if (owners[joint] >= 0) {
            owned[owners[joint]].push_back(joint);
        }
    }
    std::vector<Subset> bodies;
    for (const TakeResult& take : characters) {
        bodies.emplace_back(skeleton, character_of(take), std::move(owned[bodies.size()]));
    }
    return bodies;
}

Clip sample_to_draw(const Document& document, const TakeResult& take) {
    constexpr int most_samples = 12;
    const int samples = std::min(take.frames, most_samples);
    const auto frames = tabulate<int>(samples, [&](int i) { return i * (take.frames / samples); });
    return document.evaluate({take.index, document.skeleton().all_joints(), {}, frames});
}

std::vector<int> joints_to_draw(const BodyModel& model, const Scene& scene) {
    std::vector<int> joints = model.moving_joints();
    for (const Mark& mark : scene.figure.marks) {
        joints.push_back(mark.joint);
    }
    return model.skeleton().with_ancestors(joints);
}

/// In the file's own world.
Version version_of(const Clip& clip, const BodyModel& model, const Scene& scene) {
    const std::vector<Mark>& marks = scene.figure.marks;
    const std::vector<int> joints = joints_to_draw(model, scene);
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

/// The ground's travel starts afresh with each range. Here it goes on from where it was.
std::vector<GroundTransform> ground_transforms(const TakeResult& take, const BodyModel& model, const Scene& scene) {
    const std::vector<Point>& travel = take.ground_travel;
    const Flags has_moved = tabulate<std::uint8_t>(
        count(travel), [&](int frame) { return !to_vector(travel[frame]).isZero(0) || take.ground_turns[frame] != 0; });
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
            const double angle = radians(take.ground_turns[frame]);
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

/// `after` is null if the take is not changed.
void add_versions(Scene& scene, const TakeResult& take, const BodyModel& model, const Clip& before, const Clip* after) {
    scene.before = version_of(before, model, scene);
    scene.ground = ground_transforms(take, model, scene);
    const double floor = floor_of(take, model, scene);
    put_on_ground(scene.before, floor, scene.ground);
    if (after != nullptr) {
        scene.after = version_of(*after, model, scene);
        std::vector<GroundTransform> ground = take.root_follows ? std::vector<GroundTransform>() : scene.ground;
        for (int frame = 0; frame < count(take.removed_travel); ++frame) {
            ground.resize(take.frames);
            const double angle = radians(take.removed_turn[frame]);
            ground[frame] = ground[frame].after(
                {std::cos(angle), std::sin(angle), model.world().to_world(to_vector(take.removed_travel[frame]))});
        }
        put_on_ground(*scene.after, floor, ground);
    }
}

}  // namespace

std::vector<Scene> scenes_of(const Document& original, const Document* cleaned, Axis up,
                             std::span<const TakeResult> characters) {
    const std::vector<Subset> bodies = bodies_of(original.skeleton(), characters);
    const auto model_of = [&](int i) { return BodyModel(bodies[i].skeleton(), bodies[i].character(), up); };
    const Clip sample = sample_to_draw(original, characters.front());
    ClipRequest drawn{characters.front().index};
    std::vector<Scene> scenes = tabulate<Scene>(count(bodies), [&](int i) {
        Scene scene{.dt = characters[i].fps > 0 ? 1 / characters[i].fps : 1,
                    .size = characters[i].leg_length * characters[i].scale / reference_leg_length,
                    .figure = stick_figure(model_of(i), bodies[i].part_of(sample))};
        bodies[i].list_in_whole(joints_to_draw(model_of(i), scene), drawn.joints);
        return scene;
    });
    const bool is_changed = cleaned != nullptr && std::ranges::any_of(characters, &TakeResult::changed);
    const Clip before = original.evaluate(drawn);
    const Clip after = is_changed ? cleaned->evaluate(drawn) : Clip{};
    for (int i = 0; i < count(scenes); ++i) {
        const auto own = is_changed && characters[i].changed ? std::optional(bodies[i].part_of(after)) : std::nullopt;
        add_versions(scenes[i], characters[i], model_of(i), bodies[i].part_of(before), own ? &*own : nullptr);
    }
    return scenes;
}

}  // namespace footplant::preview
