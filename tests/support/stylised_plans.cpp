// Game characters, whose proportions are anyone's guess. The sizes are ours.

#include <random>
#include <sstream>

#include "support/rigs.h"

namespace footplant::test {
namespace {

/// Writes the chains of a plan, with sizes that are drawn from a seed.
class Sketch {
public:
    explicit Sketch(int seed) : random_(seed) {}

    double between(double low, double high) { return low + (high - low) * static_cast<double>(random_() % 1000) / 999; }
    bool perhaps() { return between(0, 1) < 0.5; }

    Sketch& from(const std::string& parent) {
        text_ << '\n' << parent;
        return *this;
    }
    Sketch& to(const std::string& name, const Vec3& place, const std::string& tags = "") {
        text_ << " > " << name << ' ' << place.x() << ' ' << place.y() << ' ' << place.z() << ' ' << tags;
        return *this;
    }
    /// A thigh and a shin from `hip` straight down, and a foot of that length if it is not zero.
    void leg(const std::string& name, const Vec3& hip, double thigh, double foot, bool has_toe,
             const std::string& row) {
        const Vec3 ankle(hip.x(), foot / 4, hip.z());
        to(name + "UpperLeg.%", hip, "hip " + row).to(name + "LowerLeg.%", hip + Vec3(0, -thigh, 1), "knee");
        to(name + (foot > 0 ? "Foot.%" : "LowerLeg.%_end"), ankle, "ankle");
        if (foot > 0 && has_toe) {
            to(name + "Toe.%", ankle + foot * Vec3(0, -0.2, 1), "toe")
                .to(name + "Toe.%_end", ankle + foot * Vec3(0, -0.2, 1.5));
        } else if (foot > 0) {
            to(name + "Foot.%_end", ankle + foot * Vec3(0, -0.2, 1));
        }
    }

    [[nodiscard]] RigPlan plan(const std::string& name) const { return {name, "L", "R", Frames::along_y, text_.str()}; }

private:
    std::mt19937 random_;
    std::ostringstream text_;
};

}  // namespace

RigPlan random_hero(int seed) {
    constexpr double leg = 40;
    Sketch sketch(seed);
    const double thigh = leg * sketch.between(0.45, 0.62);
    const double foot = sketch.between(0, 1) < 0.15 ? 0 : leg * sketch.between(0.2, 0.48);
    const double hips = leg + foot / 4;
    const double chest = hips + leg * sketch.between(0.6, 1.6);
    const double arm = leg * sketch.between(0.6, 1.5);
    const bool has_spine = sketch.between(0, 1) < 0.75;
    sketch.from("-").to("Root", Vec3::Zero(), "idle_root").to("Hips", {0, hips + sketch.between(0, 8), 0}, "pelvis");
    if (has_spine) {
        sketch.to("Spine", {0, (hips + chest) / 2, 0}, "sway").to("Chest", {0, chest - 4, 0}, "sway");
    }
    sketch.to("Head", {0, chest + 8, 1}, "sway").to("Head_end", {0, chest + 60, 1});
    const Vec3 hip(leg * sketch.between(0.12, 0.45), hips, 0);
    sketch.from("Hips").leg("", hip, thigh, foot, sketch.perhaps(), "");
    const double droop = sketch.between(0, 1.3);
    const Vec3 way = arm * Vec3(std::cos(droop), -std::sin(droop), 0);
    const Vec3 shoulder(leg * sketch.between(0.3, 0.6), chest, 0);
    sketch.from(has_spine ? "Chest" : "Hips").to("UpperArm.%", shoulder, "swing");
    sketch.to("LowerArm.%", shoulder + way / 2 - Vec3::UnitZ(), "swing").to("Hand.%", shoulder + way, "hand");
    sketch.to("Hand.%_end", shoulder + 1.2 * way);
    if (sketch.perhaps()) {
        sketch.from("Hips");
        for (int bone = 1; bone <= 4; ++bone) {
            sketch.to("Tail" + std::to_string(bone), {0, hips - 3 * bone, 8 - leg / 2 * bone}, "swing");
        }
    }
    return sketch.plan("hero " + std::to_string(seed));
}

RigPlan random_toy_animal(int seed) {
    constexpr double leg = 40;
    Sketch sketch(seed);
    const double thigh = leg * sketch.between(0.42, 0.58);
    const double foot = sketch.perhaps() ? 0 : leg * sketch.between(0.15, 0.35);
    const double width = leg * sketch.between(0.2, 0.7);
    const Vec3 hip(width, leg + foot / 4, std::max(1.2 * width, leg * sketch.between(0.4, 1.5)));
    const bool hangs_from_armature = sketch.between(0, 1) < 0.7;
    sketch.from("-").to("Armature", Vec3::Zero(), hangs_from_armature ? "pelvis" : "idle_root");
    sketch.to("Body", {0, hip.y() + 10, 0}, hangs_from_armature ? "" : "pelvis");
    sketch.to("Head", {0, hip.y() + 20, hip.z() + 15}, "sway").to("Head_end", {0, hip.y() + 20, hip.z() + 45});
    const bool has_toes = sketch.perhaps();
    sketch.from(hangs_from_armature ? "Armature" : "Body").leg("Front", hip, thigh, foot, has_toes, "");
    sketch.from(hangs_from_armature ? "Armature" : "Body")
        .leg("Back", {hip.x(), hip.y(), -hip.z()}, thigh, foot, has_toes, "row=1");
    return sketch.plan("toy animal " + std::to_string(seed));
}

std::vector<RigPlan> stylised_plans() {
    return {
        {"dragon", "L", "R", Frames::along_y, R"(
            - > Root 0 0 0 idle_root > BodyRoot 0 92 2 pelvis > Body 0 122 -10 sway > Neck 0 215 48 > Head 0 240 63 sway
            Body > Shoulder.% 25 164 6 > Wing1.% 37 209 6 swing > Wing2.% 80 221 -15 swing > Wing3.% 134 199 6 swing
            Wing3.% > Wing4.% 189 163 21 swing > Wing4.%_end 263 121 24
            BodyRoot > UpperLeg.% 52 106 1 hip > LowerLeg.% 54 72 14 knee > Feet.% 52 46 -19 ankle > Feet.%_end 52 1 15
            BodyRoot > Tail1 0 122 -27 > Tail2 0 139 -54 swing > Tail3 0 117 -96 swing > Tail4 0 97 -152 swing
            Tail4 > Tail4_end 0 98 -205)"},
        {"raptor", "L", "R", Frames::along_y, R"(
            - > root 0 0 0 idle_root > Body 0 105 26 pelvis > Torso 0 75 28 > Neck 0 103 80 sway > Head 0 116 94 sway
            Body > FrontLeg.% 4 70 48 > FrontUpLeg.% 16 70 48 swing > FrontLowLeg.% 17 56 54 swing
            FrontLowLeg.% > FrontFoot.% 14 46 71 sway > FrontFoot.%_end 14 26 66
            Body > BackLeg.% 6 71 0 > BackUpLeg.% 28 71 0 hip > BackLowLeg.% 24 27 -24 knee > BackLowLeg.%_end 24 2 -16
            root > BackFoot.% 24 2 -16 ankle > BackFoot.%_end 24 2 9
            Body > Tail1 0 75 -20 sway > Tail2 0 85 -52 sway > Tail3 0 93 -98 sway > Tail3_end 0 106 -136)"},
        {"stick_figure", "L", "R", Frames::along_y, R"(
            - > Hips 0 86 0 pelvis > Torso 0 117 0 sway > Neck 0 176 0 > Head 0 190 2 sway > Head_end 0 262 0
            Hips > %.UpperLeg 25 73 0 hip > %.DownLeg 27 43 2 knee > %.DownLeg_end 28 4 0 ankle
            Hips > %.UpperArm 35 157 0 swing > %.DownArm 50 120 0 swing > %.DownArm_end 55 82 0 hand)"},
        {"stubby_hero", "L", "R", Frames::along_y, R"(
            - > Root 0 0 0 idle_root > Hips 0 42 0 pelvis > Spine 0 60 0 sway > Chest 0 97 0 sway > Head 0 124 0 sway
            Hips > UpperLeg.% 17 43 0 hip > LowerLeg.% 17 20.3 1 knee > Foot.% 17 5.6 -1.5 ankle
            Foot.% > Toes.% 17 2.6 14.8 toe > Toes.%_end 17 2.6 26
            Chest > UpperArm.% 21 110 0 swing > LowerArm.% 45 110 -1 swing > Wrist.% 71 110 0 hand > Hand.% 79 110 0
            Head > Head_end 0 210 0)"},
        {"stubby_hero_without_spine", "L", "R", Frames::world, R"(
            - > Body 0 45 0 pelvis > Head 0 85 0 sway > End 0 150 0 site
            Body > Thigh.% 14 41 0 hip > Shin.% 14 18.3 1 knee > Foot.% 14 3.5 0 ankle > End 14 0 16.2 site
            Body > Arm.% 22 76 0 swing > Forearm.% 37 56 -1 swing > Hand.% 50 35 2 hand > End 55 27 3 site)"},
        {"ape", "L", "R", Frames::along_y, R"(
            - > Hips 0 56 0 pelvis > Spine 0 80 2 sway > Chest 0 112 6 > Head 0 135 14 sway > Head_end 0 165 14
            Hips > Thigh.% 16 52 0 hip > Shin.% 18 29 5 knee > Foot.% 18 6 0 ankle > Toe.% 19 1 14 toe
            Chest > Collar.% 8 122 6 > Arm.% 34 120 6 sway > Forearm.% 46 78 2 sway > Hand.% 50 38 8 hand
            Hand.% > Hand.%_end 50 20 10)"},
        {"toy_pig", "L", "R", Frames::along_y, R"(
            - > Armature 0 0 0 pelvis
            Armature > Body 0 50 -30 sway > Head 0 60 45 sway > Head_end 0 60 80
            Armature > FrontLeg.% 18 40 30 hip > FrontKnee.% 18 22 31 knee > FrontFoot.% 18 4 30 ankle
            FrontFoot.% > FrontFoot.%_end 18 0 38
            Armature > BackLeg.% 18 40 -30 hip row=1 > BackKnee.% 18 22 -31 knee > BackFoot.% 18 4 -30 ankle
            BackFoot.% > BackFoot.%_end 18 0 -22)"},
        {"toy_sheep", "L", "R", Frames::along_y, R"(
            - > Armature 0 0 0 pelvis
            Armature > Body 0 60 0 sway > Body_end 0 60 50
            Armature > FrontLeg.% 24 44 21 hip > FrontKnee.% 24 22 21.5 knee > FrontKnee.%_end 24 0 21 ankle
            Armature > BackLeg.% 24 44 -21 hip row=1 > BackKnee.% 24 22 -20.5 knee > BackKnee.%_end 24 0 -21 ankle)"},
        {"toy_dachshund", "L", "R", Frames::world, R"(
            - > Armature 0 0 0 pelvis > Body 0 30 0 > Head 0 40 60 sway > End 0 40 80 site
            Armature > FrontLeg.% 9 24 38 hip > FrontKnee.% 9 13 39 knee > FrontFoot.% 9 2 38 ankle > End 9 0 44 site
            Armature > BackLeg.% 9 24 -38 hip row=1 > BackKnee.% 9 13 -37 knee > BackFoot.% 9 2 -38 ankle
            BackFoot.% > End 9 0 -32 site)"},
        {"frog", "L", "R", Frames::along_y, R"(
            - > root 0 0 0 idle_root > Body 0 60 0 pelvis > Neck 0 56 30 sway > Head 0 58 44 > Head_end 0 52 78
            Body > FrontLeg.% 21 49 23 > FrontUpLeg.% 32 48 23 hip > FrontLowLeg.% 54 15 0 knee
            FrontLowLeg.% > FrontLowLeg.%_end 54 0 42
            Body > BackHip.% 14 42 -54 row=1 > BackLeg.% 25 43 -54 sway > BackUpLeg.% 51 37 -17 hip
            BackUpLeg.% > BackLowLeg.% 49 14 -72 knee > BackLowLeg.%_end 65 2 -21
            root > FrontFoot.% 54 0 42 ankle > FrontFoot.%_end 54 0 54
            root > BackFoot.% 65 2 -21 ankle row=1 > BackFoot.%_end 69 2 -13)"},
    };
}

}  // namespace footplant::test
