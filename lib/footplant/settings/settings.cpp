#include "footplant/settings/settings.h"

#include "footplant/report/names.h"
#include "footplant/settings/codecs.h"

namespace footplant {
namespace {

/// Builds the table. A setting's field is named by the chain of members that leads to it.
class SettingsTable {
public:
    /// The group of the settings that follow.
    void begin(Group group) { group_ = group; }

    template <typename Value, typename... Members>
    Setting& per_file(const char* name, const char* help, const Codec<Value>& codec, Members... path) {
        return settings_.emplace_back(Setting{
            name, help, group_, false, codec.syntax,
            [parse = codec.parse, path...](const Words& words, Settings& all) { parse(words, (all.*....*path)); },
            [show = codec.show, path...](const Settings& all) { return show((all.*....*path)); }});
    }

    /// `path` starts at TakeOptions.
    template <typename Value, typename... Members>
    Setting& per_take(const char* name, const char* help, const Codec<Value>& codec, Members... path) {
        Setting& setting = per_file(name, help, codec, &Settings::options, &Options::take, path...);
        setting.is_per_take = true;
        return setting;
    }

    void budget(const char* name, const char* help, const char* unit, double Budget::*limit) {
        per_file(name, help, number_codec(unit, NumberRange::not_negative), &Settings::budget, limit).is_per_take =
            true;
    }

    [[nodiscard]] const std::vector<Setting>& settings() const { return settings_; }

private:
    std::vector<Setting> settings_;
    Group group_ = Group::solving;
};

void add_solving(SettingsTable& table) {
    table.begin(Group::solving);
    table.per_take("solver",
                   "How the feet are locked\n"
                   "direct: least squares over the whole clip; never makes the motion worse\n"
                   "relax: iterative relaxation, from Daniel Holden's article on foot locking\n"
                   "inertial: the frame-by-frame lock from that article, as a game would run it",
                   choice_codec<Solver>({"direct", "relax", "inertial"}), &TakeOptions::solver);
    table.per_take("detector",
                   "How foot contacts are detected\n"
                   "tracking: finds contacts even while the feet slide\n"
                   "threshold: a simple test of speed and height",
                   choice_codec<Detector>({"tracking", "threshold"}), &TakeOptions::detector);
    table.per_take("limbs",
                   "Which joints may change\n"
                   "legs: only the pelvis and legs\n"
                   "all: also the arms and spine, to lock resting hands, knees, elbows and the seat",
                   choice_codec<Limbs>({"legs", "all"}), &TakeOptions::limbs);
    table.per_take("root",
                   "What happens to the root's horizontal path\n"
                   "adjust: stay close to the original path, and remove drift\n"
                   "keep: leave the path unchanged\n"
                   "follow: move the root to match the feet; an in-place clip gains root motion\n"
                   "remove: take the root motion out, to make an in-place clip",
                   choice_codec<RootMode>({"adjust", "keep", "follow", "remove"}), &TakeOptions::root);
    table.per_take("extract",
                   "What --root remove takes out: horizontal travel, turning, or the rise of jumps and climbs",
                   root_parts_codec(), &TakeOptions::extract);
    table.per_take("floor",
                   "How the floor is found\n"
                   "auto: detect it, keeping stairs and slopes\n"
                   "flat: assume one level floor, and remove any tilt\n"
                   "none: leave heights unchanged\n"
                   "HEIGHT: a level floor at this height, in the file's units",
                   floor_codec());
    table.per_take("motion", "Whether the character travels, or moves in place as on a treadmill",
                   choice_codec<MotionMode>({"auto", "travelling", "in_place"}), &TakeOptions::motion);
    table.per_take("loop",
                   "Whether the take loops; a loop stays seamless\n"
                   "close: first make the last pose match the first exactly; may change any joint",
                   choice_codec<LoopMode>({"auto", "yes", "no", "close"}), &TakeOptions::loop);
    table.per_take("ends",
                   "Whether the first and last poses may change\n"
                   "pinned: keep them exactly, so that they still match other clips\n"
                   "free: correct them like any other frame",
                   choice_codec<EndsMode>({"auto", "pinned", "free"}), &TakeOptions::ends);
    table.per_take("strength", "Fraction of the correction to apply", number_codec("0..1", NumberRange::fraction),
                   &TakeOptions::strength);
    table.per_take("max-root-move",
                   "Furthest that the pelvis may be moved horizontally, not counting the removal of drift",
                   number_codec("METRES", NumberRange::not_negative), &TakeOptions::max_root_move);
    table.per_take("ground-speed", "Fit the strides of an in-place take to this speed, in file units per second",
                   or_auto(number_codec("SPEED", NumberRange::not_negative)), &TakeOptions::ground_speed);
    table
        .per_take("repair", "Fix tracking errors first: swapped legs, one-frame pops, jitter and short gaps",
                  yes_no_codec(), &TakeOptions::repair)
        .syntax = {};
}

void add_overrides(SettingsTable& table) {
    table.begin(Group::overrides);
    table.per_file("leg", "Name the joints of a leg; repeat for every leg", legs_codec(), &Settings::options,
                   &Options::rig, &RigOptions::legs);
    table.per_file("arm", "Name the joints of an arm; repeat for every arm", arms_codec(), &Settings::options,
                   &Options::rig, &RigOptions::arms);
    table.per_file("spine", "Name the joints of the spine, from the lowest up", spine_codec(), &Settings::options,
                   &Options::rig, &RigOptions::spine);
    table.per_file("up", "The file's up axis: y, z, -y and so on", or_auto(axis_codec()), &Settings::options,
                   &Options::rig, &RigOptions::up);
    table.per_file(
        "unit",
        "The file's unit (m, cm, in, or metres per unit); thresholds are then in real metres, not scaled to the legs",
        or_auto(unit_codec()), &Settings::options, &Options::rig, &RigOptions::unit);
    table.per_take("fps", "Frame rate to assume if the file's is wrong or missing; the output's timing does not change",
                   or_auto(number_codec("RATE", NumberRange::positive)), &TakeOptions::fps);
    table.per_file("take", "Process only this take (one animation in the file); may be repeated", names_codec(),
                   &Settings::options, &Options::takes);
    table.per_take("range", "Process only frames A to B-1, as a separate clip; may be repeated", ranges_codec(),
                   &TakeOptions::ranges);
    table
        .per_file("unity-clips", "Read frame ranges and loop flags from the Unity .meta file next to the clip",
                  yes_no_codec(), &Settings::unity_clips)
        .syntax = {};
    table.per_file("reader", "Read files with Assimp, or with footplant's native reader",
                   choice_codec<Reader>({reader_names.begin(), reader_names.end()}), &Settings::options,
                   &Options::reader);
}

void add_article(SettingsTable& table) {
    const auto metres = number_codec("METRES", NumberRange::not_negative);
    const auto seconds = number_codec("SECONDS", NumberRange::not_negative);
    const auto share = number_codec("0..1", NumberRange::fraction);
    table.begin(Group::article);
    table.per_take("plant-speed", "threshold: a point slower than this may be planted",
                   number_codec("M/S", NumberRange::positive), &TakeOptions::threshold, &ThresholdOptions::plant_speed);
    table.per_take("plant-height", "threshold: a point lower than this may be planted", metres, &TakeOptions::threshold,
                   &ThresholdOptions::plant_height);
    table.per_take("vote-window", "threshold: length of the majority filter that smooths the labels", seconds,
                   &TakeOptions::threshold, &ThresholdOptions::vote_window);
    table.per_take("blur", "threshold: sigma of the Gaussian that turns labels into weights", seconds,
                   &TakeOptions::threshold, &ThresholdOptions::blur);
    table.per_take("sweeps", "relax: number of passes over the clip", count_codec(), &TakeOptions::relax,
                   &RelaxOptions::sweeps);
    table.per_take("hard-factor", "relax: how far a planted toe moves toward its locked position in one pass", share,
                   &TakeOptions::relax, &RelaxOptions::hard_factor);
    table.per_take("soft-factor", "relax: how far every other constraint is enforced in one pass", share,
                   &TakeOptions::relax, &RelaxOptions::soft_factor);
    table.per_take("blend-time", "inertial: time for a correction to fade out",
                   number_codec("SECONDS", NumberRange::positive), &TakeOptions::inertial,
                   &InertialOptions::blend_time);
    table.per_take("lock-distance", "inertial: a foot locks only when the output is this close to the input", metres,
                   &TakeOptions::inertial, &InertialOptions::lock_distance);
    table.per_take("unlock-distance", "inertial: a foot unlocks when the input moves this far from it", metres,
                   &TakeOptions::inertial, &InertialOptions::unlock_distance);
    table.per_take("softness", "relax, inertial: soft IK distance, over which a leg eases into full extension", metres,
                   &TakeOptions::leg_chain, &LegChainOptions::softness);
    table.per_take("clamp-height",
                   "relax, inertial: keep the heel, toe and toe tip from sinking below their rest heights",
                   yes_no_codec(), &TakeOptions::leg_chain, &LegChainOptions::clamp_height);
}

void add_arrays(SettingsTable& table) {
    table.begin(Group::arrays);
    table.per_file("mean", "File with the mean of normalised features; the std file must be next to it", file_codec(),
                   &Settings::arrays, &ArrayOptions::mean);
    table.per_file("smpl-model", "Your SMPL model (.npz), to use instead of the built-in rest joints", file_codec(),
                   &Settings::arrays, &ArrayOptions::smpl_model);
    table.per_file("smpl-type", "Built-in body for SMPL parameters; auto chooses by the file's keys",
                   choice_codec<SmplType>({"auto", "smpl", "smplx"}), &Settings::arrays, &ArrayOptions::smpl_type);
    table.per_file("layout", "Order of the array's axes: N samples, T frames, J joints, C coordinates or features",
                   layout_codec(), &Settings::arrays, &ArrayOptions::layout);
    table.per_file("parents", "Parent index of each joint of a custom skeleton; -1 for the root", parents_codec(),
                   &Settings::arrays, &ArrayOptions::parents);
}

void add_robots(SettingsTable& table) {
    table.begin(Group::robots);
    table.per_file("robot", "MJCF or URDF model of the robot; the inputs are then read as its trajectories",
                   file_codec(), &Settings::arrays, &ArrayOptions::robot, &RobotOptions::model);
    table.per_file("sole",
                   "Sole as a rectangle in its link's frame, if the model has only a mesh for it; may be repeated",
                   soles_codec(), &Settings::arrays, &ArrayOptions::robot, &RobotOptions::soles);
    table.per_file("quat", "Component order of the root quaternion; auto detects it from the motion",
                   choice_codec<QuaternionOrder>({"auto", "wxyz", "xyzw"}), &Settings::arrays, &ArrayOptions::robot,
                   &RobotOptions::quaternions);
}

std::vector<Setting> make_settings() {
    SettingsTable table;
    add_solving(table);
    add_overrides(table);
    table.begin(Group::exchange);
    table.per_file("contacts",
                   "Use these contact labels instead of detecting them: a report, an .npy file, or a folder of them",
                   path_codec(), &Settings::contacts);
    table.per_file("emit",
                   "Extra outputs to write\n"
                   "npy, csv: the contacts, as a NumPy array or a table\n"
                   "curves: contact curves inside the cleaned FBX\n"
                   "events: footstep events for Unity, Unreal and Godot\n"
                   "root: the root's path, as JSON\n"
                   "support_events: events for hands, knees, elbows and the seat as well as feet",
                   exports_codec(), &Settings::exports);
    add_arrays(table);
    add_robots(table);
    table.begin(Group::budget);
    table.budget("max-support", "Mean sliding speed of the supporting foot, measured without contact labels", "M/S",
                 &Budget::support);
    table.budget("max-slide", "Mean sliding speed of the toes during contacts", "M/S", &Budget::slide);
    table.budget("max-penetration", "Greatest depth of a heel, toe or toe tip below the floor", "METRES",
                 &Budget::penetration);
    table.budget("max-pop", "Knee pop: the greatest angular acceleration of a knee", "RAD/S2", &Budget::pop);
    table.budget("max-floor-gap", "Mean distance from a standing robot's lowest sole to the floor", "METRES",
                 &Budget::floor_gap);
    table.budget("max-past-limit", "Greatest angle by which a robot's leg joint exceeds its limits", "RADIANS",
                 &Budget::past_limit);
    add_article(table);
    table.begin(Group::config_only);
    table.per_take("skip", "Skip the file, or leave the take unchanged", yes_no_codec(), &TakeOptions::skip);
    return table.settings();
}

}  // namespace

ArrayOptions Settings::array_options() const {
    ArrayOptions all = arrays;
    all.legs = options.rig.legs;
    all.robot.fps = options.take.fps;
    return all;
}

const std::vector<Setting>& all_settings() {
    static const std::vector<Setting> settings = make_settings();
    return settings;
}

Assignment::Assignment(const Setting& target, Words value, std::string source)
    : setting(&target), words(std::move(value)), origin(std::move(source)) {
    try {
        Settings trial;
        setting->apply(words, trial);
    } catch (const Error& error) {
        throw Error(origin + (origin.starts_with("--") ? "" : ": " + setting->name) + ": " + error.what());
    }
}

std::string fingerprint(const Settings& settings) {
    std::string text;
    for (const Setting& setting : all_settings()) {
        // Labels count by their content, not by their path. Budgets change no output.
        if (setting.name != "contacts" && setting.group != Group::budget) {
            text.append(setting.show(settings)).push_back('\0');
        }
    }
    return text;
}

}  // namespace footplant
