#pragma once

// Skeletons as studios and tools build them, made in code, each with a walk whose true contacts are known.

#include <string>
#include <string_view>
#include <vector>

#include "footplant/core/motion/clip.h"
#include "footplant/core/rig/rig.h"

namespace footplant::test {

/// How a skeleton's joint frames lie at rest.
enum class Frames {
    world,    ///< All along the world's axes, as in most BVH files.
    along_y,  ///< Y points along the bone, as from Blender and Mixamo.
    along_x,  ///< X points along the bone, as from Maya and 3ds Max.
    heap,     ///< Likewise, and the rest pose lacks the rotations, so that all bones point one way.
};

/// A skeleton in centimetres, standing on y = 0 and facing +z.
///
/// Each line of `chains` is a chain: `PARENT > NAME X Y Z [TAG...] > NAME X Y Z [TAG...] ...`, with world positions,
/// and `-` for no parent. In a name `~` is a space, and `%` makes the joint twice: on the left as given, and mirrored.
///
/// | tag | the joint |
/// |---|---|
/// | `pelvis`, `root` | carries the body; carries its travel. `idle_root` could, and does not |
/// | `hip`, `knee`, `ankle`, `toe` | is that part of a leg. An ankle outside its leg is a detached foot |
/// | `row=N` | belongs to the Nth pair of legs from the front, from 0 |
/// | `copy` | only moves as that part of the leg does |
/// | `marker` | keeps to the ankle |
/// | `hand`, `swing`, `sway`, `twist` | is a wrist; turns far; turns a little; turns about its own bone |
/// | `site`, `prop`, `scale=S` | is a BVH End Site; is a mesh; has that scale |
struct RigPlan {
    std::string name;
    std::string left;  ///< What `%` stands for.
    std::string right;
    Frames frames = Frames::world;
    std::string chains;
};

struct RigMotion {
    int frames = 100;
    double fps = 30;
    double vigour = 1;      ///< Scales the stride and every swing. Zero gives a statue.
    double root_scale = 1;  ///< Scales the travel of the finished walk: 1 plants the feet, and 0 walks in place.
};

/// A skeleton with one take, and the truth about both.
struct TestRig {
    std::string name;
    Skeleton skeleton;
    Clip clip;
    Rig truth;  ///< Without reasons, stand-ins and toe tips.
    /// By leg, through all characters, and by frame.
    std::vector<std::vector<bool>> planted;

    /// The first joint with this name. Throws if there is none.
    [[nodiscard]] int joint(std::string_view joint_name) const;
};

/// Every skeleton that has legs.
[[nodiscard]] const std::vector<RigPlan>& rig_plans();
/// Dragons, stick figures, stubby heroes and toys.
[[nodiscard]] std::vector<RigPlan> stylised_plans();
/// Of any proportions: a short-legged hero, and an animal whose legs mostly hang straight from its armature.
[[nodiscard]] RigPlan random_hero(int seed);
[[nodiscard]] RigPlan random_toy_animal(int seed);
/// Hands, faces, props and the like.
[[nodiscard]] const std::vector<RigPlan>& legless_plans();
/// The plan with this name. Throws if there is none.
[[nodiscard]] const RigPlan& rig_plan(std::string_view name);

[[nodiscard]] TestRig make_rig(const RigPlan& plan, const RigMotion& motion = {});

/// With every joint renamed to its number.
[[nodiscard]] Skeleton without_names(Skeleton skeleton);
/// Moves, turns and resizes the take as a whole, with no new joint. The rest pose turns too if `turn_rest` is set.
/// `change.scale` must be positive and the same on all axes.
[[nodiscard]] TestRig transformed(TestRig rig, const Transform& change, bool turn_rest);
/// Under a new root with a fixed transform.
[[nodiscard]] TestRig wrapped(const TestRig& rig, const Transform& wrapper);
/// Both in one file, under separate roots. They must have the same frames.
[[nodiscard]] TestRig together(TestRig first, const TestRig& second);

[[nodiscard]] Clip at_frames(const Clip& clip, const std::vector<int>& frames);
/// `clip` at the frames that `find_rig` asks for.
[[nodiscard]] Clip rig_samples(const Clip& clip);

}  // namespace footplant::test
