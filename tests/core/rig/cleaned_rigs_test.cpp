// A sliding walk on every rig goes through the whole pipeline, and is judged on its true contacts.

#include <set>

#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/kinematics.h"
#include "footplant/pipeline.h"
#include "support/catch.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

/// A test rig as a file that is never written.
class RigDocument : public Document {
public:
    explicit RigDocument(const TestRig& rig)
        : path_(rig.name),
          skeleton_(rig.skeleton),
          clip_(rig.clip),
          takes_{{"walk", 1 / rig.clip.times.at(1), rig.clip.frames()}} {}

    [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
    [[nodiscard]] const Skeleton& skeleton() const override { return skeleton_; }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return takes_; }
    [[nodiscard]] std::vector<Warning> warnings() const override { return {}; }
    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& /*target*/) const override { return {}; }

    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& /*essential*/) const override {
        return "it is no file";
    }
    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& /*essential*/) const override { return {}; }

    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override {
        return request.frames.empty() ? clip_ : at_frames(clip_, request.frames);
    }

    void apply(const Edits& edits) override {
        for (const TakeEdits& take : edits.takes) {
            clip_ = with_edits(clip_, take.tracks);
            for (const TrackEdit& track : take.tracks) {
                edited_.insert(track.joint);
            }
        }
    }

    [[nodiscard]] const Clip& clip() const { return clip_; }
    [[nodiscard]] const std::set<int>& edited() const { return edited_; }

private:
    std::filesystem::path path_;
    Skeleton skeleton_;
    Clip clip_;
    std::vector<TakeInfo> takes_;
    std::set<int> edited_;
};

/// The mean speed of a point in a joint's frame while the foot is truly planted, in file units per second.
double slide(const TestRig& rig, const Clip& clip, int joint, const Vec3& offset, const std::vector<bool>& planted) {
    const std::vector<int> chain = rig.skeleton.with_ancestors({joint});
    std::vector<WorldTransform> pose;
    std::vector<Vec3> path;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        forward_kinematics(rig.skeleton, clip, frame, chain, pose);
        path.push_back(pose[joint].to_world(offset));
    }
    double distance = 0;
    int steps = 0;
    // A frame at either end of a contact may belong to the swing.
    for (int frame = 2; frame + 1 < clip.frames(); ++frame) {
        if (planted[frame - 2] && planted[frame + 1]) {
            distance += (path[frame] - path[frame - 1]).norm();
            ++steps;
        }
    }
    return distance / steps / clip.times.at(1);
}

/// The most by which the distance between two joints differs from what it was, at any frame.
double stretch(const TestRig& rig, const Clip& after, int first, int second) {
    const auto lengths = [&](const Clip& clip) {
        const std::vector<Vec3> from = world_path(rig.skeleton, clip, first);
        const std::vector<Vec3> to = world_path(rig.skeleton, clip, second);
        Eigen::ArrayXd result(clip.frames());
        for (int frame = 0; frame < clip.frames(); ++frame) {
            result[frame] = (to[frame] - from[frame]).norm();
        }
        return result;
    };
    return (lengths(after) - lengths(rig.clip)).abs().maxCoeff();
}

void check_leg(const TestRig& rig, const Clip& after, const Character& character, const Leg& leg, const Point& stand_in,
               const std::vector<bool>& planted) {
    // In metres and seconds for the reference body.
    constexpr double damage = 0.05;
    constexpr double most_slide = 0.01;
    constexpr double most_heel_slide = 0.03;
    constexpr double most_stretch = 1e-4;
    INFO(rig.name << ", " << leg.name);
    const bool has_toe = leg.toe != no_joint;
    const int ball = has_toe ? leg.toe : leg.ankle;
    const Vec3 offset = has_toe ? Vec3::Zero() : Vec3(stand_in[0], stand_in[1], stand_in[2]);
    CHECK(slide(rig, rig.clip, ball, offset, planted) * character.scale > damage);
    CHECK(slide(rig, after, ball, offset, planted) * character.scale < most_slide);
    CHECK(slide(rig, after, leg.ankle, Vec3::Zero(), planted) * character.scale < most_heel_slide);
    CHECK(stretch(rig, after, leg.hip, leg.knee) * character.scale < most_stretch);
    CHECK(stretch(rig, after, leg.knee, leg.ankle) * character.scale < most_stretch);
    for (const int marker : leg.markers) {
        CHECK(stretch(rig, after, leg.ankle, marker) * character.scale < most_stretch);
    }
}

/// Takes the twist bones beside `leg` out of `strays`. What hangs from each must keep its distance from the knee.
void check_twist_bones(const TestRig& rig, const Clip& after, const Leg& leg, std::set<int>& strays) {
    const std::string& hip = rig.skeleton[leg.hip].name;
    for (int joint = 0; joint < rig.skeleton.size(); ++joint) {
        if (rig.skeleton[joint].name.starts_with(hip + "Twist")) {
            INFO(rig.name << ", " << rig.skeleton[joint].name);
            const double thigh =
                (world_path(rig.skeleton, after, leg.knee)[0] - world_path(rig.skeleton, after, leg.hip)[0]).norm();
            CHECK(stretch(rig, after, joint, leg.knee) < 1e-4 * thigh);
            strays.erase(joint);
        }
    }
}

void check_cleaned(const TestRig& rig) {
    RigDocument document(rig);
    const Result result = clean(document);
    std::set<int> strays = document.edited();
    std::vector<Point> stand_ins;
    for (const TakeResult& take : result.takes) {
        for (const FootResult& foot : take.feet) {
            stand_ins.push_back(foot.toe_offset);
        }
    }
    REQUIRE(stand_ins.size() == rig.planted.size());
    std::size_t foot = 0;
    for (const Character& character : rig.truth.characters) {
        strays.erase(character.pelvis);
        for (const Leg& leg : character.legs) {
            check_leg(rig, document.clip(), character, leg, stand_ins[foot], rig.planted[foot]);
            ++foot;
            check_twist_bones(rig, document.clip(), leg, strays);
            for (const int joint : {leg.hip, leg.knee, leg.ankle, leg.toe}) {
                strays.erase(joint);
            }
            for (const int marker : leg.markers) {
                strays.erase(marker);
            }
        }
    }
    INFO(rig.name);
    CHECK(strays.empty());  // So the root is untouched too.
    CHECK(result.takes.size() == rig.truth.characters.size());
}

constexpr RigMotion too_slow{.root_scale = 0.75};

TEST_CASE("a sliding walk is cleaned on every rig") {
    for (const RigPlan& plan : rig_plans()) {
        check_cleaned(make_rig(plan, too_slow));
    }
}

TEST_CASE("a sliding walk is cleaned under a wrapper that scales, turns or mirrors it") {
    const Quat z_up(Eigen::AngleAxisd(pi / 2, Vec3::UnitX()));
    for (const char* name : {"unreal4", "biped", "blender_ik", "kinect", "dog"}) {
        const TestRig rig = make_rig(rig_plan(name), too_slow);
        check_cleaned(wrapped(rig, {.rotation = z_up, .scale = Vec3::Constant(100)}));
        check_cleaned(wrapped(rig, {.scale = {-1, 1, 1}}));
    }
}

TEST_CASE("a sliding walk is cleaned under a scale that is not uniform") {
    const TestRig rig =
        wrapped(make_rig(rig_plan(GENERATE("unreal4", "blender_ik")), too_slow), {.scale = {1.2, 1, 0.85}});
    RigDocument document(rig);
    const TakeResult take = clean(document).takes.at(0);
    for (int foot = 0; foot < 2; ++foot) {
        const Leg& leg = rig.truth.characters[0].legs[foot];
        const auto slide_in = [&](const Clip& clip) {
            return slide(rig, clip, leg.ankle, Vec3(take.feet[foot].toe_offset.data()), rig.planted[foot]) * take.scale;
        };
        REQUIRE(slide_in(rig.clip) > 0.05);
        CHECK(slide_in(document.clip()) < 0.01);
    }
}

TEST_CASE("a paw's point is where its rest pose has it, so cleaning does not move it") {
    int paws = 0;
    for (const RigPlan& plan : rig_plans()) {
        RigDocument document(make_rig(plan, too_slow));
        const std::vector<FootResult> before = clean(document).takes.at(0).feet;
        const std::vector<FootResult> after = annotate(document).takes.at(0).feet;
        for (std::size_t foot = 0; foot < before.size(); ++foot) {
            INFO(plan.name << ", " << before[foot].name);
            const Vec3 offset(before[foot].toe_offset.data());
            CHECK((Vec3(after[foot].toe_offset.data()) - offset).norm() <= 1e-6 * offset.norm());
            paws += before[foot].toe_joint ? 0 : 1;
        }
    }
    CHECK(paws > 0);
}

TEST_CASE("two characters in one file are both cleaned") {
    const TestRig second = make_rig(rig_plan("toddler"), {.root_scale = 0.75});
    const TestRig both =
        together(make_rig(rig_plan("unreal4"), too_slow), transformed(second, {.translation = {90, 0, 0}}, true));
    check_cleaned(both);
    check_cleaned(wrapped(both, {}));
}

}  // namespace
}  // namespace footplant::test
