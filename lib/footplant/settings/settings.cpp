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
    table.per_take("solver", "Least squares over the whole clip; the article's relaxation; its causal lock",
                   choice_codec<Solver>({"direct", "relax", "inertial"}), &TakeOptions::solver);
    table.per_take("detector", "Finds contacts even where they slide; the article's speed and height test",
                   choice_codec<Detector>({"tracking", "threshold"}), &TakeOptions::detector);
    table.per_take("limbs",
                   "Pose the pelvis and legs; the arms and spine too, to hold hands, knees, elbows and the seat",
                   choice_codec<Limbs>({"legs", "all"}), &TakeOptions::limbs);
    table.per_take("root", "The horizontal root path may sway; is untouched; follows the feet; is taken out",
                   choice_codec<RootMode>({"adjust", "keep", "follow", "remove"}), &TakeOptions::root);
    table.per_take("extract", "What --root remove takes out: the way over the ground, turns, jumps and climbs",
                   root_parts_codec(), &TakeOptions::extract);
    table.per_take("floor",
                   "Find levels and slopes; find one level; leave heights alone; one level at HEIGHT file units",
                   floor_codec());
    table.per_take("motion", "Whether the body travels over the ground, or the ground passes under it",
                   choice_codec<MotionMode>({"auto", "travelling", "in_place"}), &TakeOptions::motion);
    table.per_take("loop", "Whether the take is a cycle, whose seam is to be kept; make it close exactly",
                   choice_codec<LoopMode>({"auto", "yes", "no", "close"}), &TakeOptions::loop);
    table.per_take("ends", "Whether the first and last poses stay exactly as they are",
                   choice_codec<EndsMode>({"auto", "pinned", "free"}), &TakeOptions::ends);
    table.per_take("strength", "The share of the correction to take", number_codec("0..1", NumberRange::fraction),
                   &TakeOptions::strength);
    table.per_take("max-root-move", "How far the pelvis may move horizontally, beyond drift taken out of a stance",
                   number_codec("METRES", NumberRange::not_negative), &TakeOptions::max_root_move);
    table.per_take("ground-speed", "Fit the strides of an in-place take to this speed, in file units per second",
                   or_auto(number_codec("SPEED", NumberRange::not_negative)), &TakeOptions::ground_speed);
    table
        .per_take("repair", "First mend tracking errors: swapped legs, one-frame pops, jitter and short gaps",
                  yes_no_codec(), &TakeOptions::repair)
        .syntax = {};
}

void add_overrides(SettingsTable& table) {
    table.begin(Group::overrides);
    table.per_file("leg", "Name a leg's joints; give it once for every leg", legs_codec(), &Settings::options,
                   &Options::rig, &RigOptions::legs);
    table.per_file("arm", "Name an arm's joints; give it once for every arm", arms_codec(), &Settings::options,
                   &Options::rig, &RigOptions::arms);
    table.per_file("spine", "Name the joints of the spine, from the lowest up", spine_codec(), &Settings::options,
                   &Options::rig, &RigOptions::spine);
    table.per_file("up", "The file's up axis: y, z, -y and so on", or_auto(axis_codec()), &Settings::options,
                   &Options::rig, &RigOptions::up);
    table.per_file("unit", "The file's unit (m, cm, in, or metres per unit); thresholds are then true metres",
                   or_auto(unit_codec()), &Settings::options, &Options::rig, &RigOptions::unit);
    table.per_take("fps", "The true frame rate, for the analysis only",
                   or_auto(number_codec("RATE", NumberRange::positive)), &TakeOptions::fps);
    table.per_file("take", "Work on this take and leave the others; may be repeated", names_codec(), &Settings::options,
                   &Options::takes);
    table.per_take("range", "Solve frames A to B-1 as a clip of their own and leave the rest; may be repeated",
                   ranges_codec(), &TakeOptions::ranges);
    table
        .per_file("unity-clips", "Take the ranges, and whether each loops, from Unity's .meta beside the clip",
                  yes_no_codec(), &Settings::unity_clips)
        .syntax = {};
    table.per_file("reader", "Read through Assimp, or with footplant's own evaluator",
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
    table.per_take("vote-window", "threshold: length of the majority vote", seconds, &TakeOptions::threshold,
                   &ThresholdOptions::vote_window);
    table.per_take("blur", "threshold: sigma of the Gaussian that turns labels into weights", seconds,
                   &TakeOptions::threshold, &ThresholdOptions::blur);
    table.per_take("sweeps", "relax: passes over the clip", count_codec(), &TakeOptions::relax, &RelaxOptions::sweeps);
    table.per_take("hard-factor", "relax: how far a planted toe moves toward its lock in a sweep", share,
                   &TakeOptions::relax, &RelaxOptions::hard_factor);
    table.per_take("soft-factor", "relax: how far every other constraint moves in a sweep", share, &TakeOptions::relax,
                   &RelaxOptions::soft_factor);
    table.per_take("blend-time", "inertial: time in which an offset fades",
                   number_codec("SECONDS", NumberRange::positive), &TakeOptions::inertial,
                   &InertialOptions::blend_time);
    table.per_take("lock-distance", "inertial: the output must be this near the input to lock", metres,
                   &TakeOptions::inertial, &InertialOptions::lock_distance);
    table.per_take("unlock-distance", "inertial: an input this far from the lock releases it", metres,
                   &TakeOptions::inertial, &InertialOptions::unlock_distance);
    table.per_take("softness", "relax, inertial: distance over which a leg eases into its full reach", metres,
                   &TakeOptions::leg_chain, &LegChainOptions::softness);
    table.per_take("clamp-height", "relax, inertial: keep heel, toe and tip above their resting heights",
                   yes_no_codec(), &TakeOptions::leg_chain, &LegChainOptions::clamp_height);
}

void add_arrays(SettingsTable& table) {
    table.begin(Group::arrays);
    table.per_file("mean", "The mean of normalised features, with its std beside it", file_codec(), &Settings::arrays,
                   &ArrayOptions::mean);
    table.per_file("smpl-model", "Your own body model, an .npz, for the true rest joints", file_codec(),
                   &Settings::arrays, &ArrayOptions::smpl_model);
    table.per_file("smpl-type", "The built-in body for SMPL parameters; by default the file's keys choose",
                   choice_codec<SmplType>({"auto", "smpl", "smplx"}), &Settings::arrays, &ArrayOptions::smpl_type);
    table.per_file("layout", "The order of the axes: N samples, T frames, J joints, C coordinates or features",
                   layout_codec(), &Settings::arrays, &ArrayOptions::layout);
    table.per_file("parents", "The parent of each joint of an unknown skeleton, with -1 for the root", parents_codec(),
                   &Settings::arrays, &ArrayOptions::parents);
}

void add_robots(SettingsTable& table) {
    table.begin(Group::robots);
    table.per_file("robot", "The MJCF or URDF model of the input trajectories", file_codec(), &Settings::arrays,
                   &ArrayOptions::robot, &RobotOptions::model);
    table.per_file("sole",
                   "A sole that the model gives only as a mesh: a rectangle in its link's frame; may be repeated",
                   soles_codec(), &Settings::arrays, &ArrayOptions::robot, &RobotOptions::soles);
    table.per_file("quat", "The order of the root's quaternion; by default the motion shows it",
                   choice_codec<QuaternionOrder>({"auto", "wxyz", "xyzw"}), &Settings::arrays, &ArrayOptions::robot,
                   &RobotOptions::quaternions);
}

std::vector<Setting> make_settings() {
    SettingsTable table;
    add_solving(table);
    add_overrides(table);
    table.begin(Group::exchange);
    table.per_file("contacts", "Use these labels as given: a report, an .npy, or a folder of them", path_codec(),
                   &Settings::contacts);
    table.per_file("emit",
                   "Also write contacts as NumPy arrays, a table, FBX curves or engine events; the root's path; events "
                   "for hands too",
                   exports_codec(), &Settings::exports);
    add_arrays(table);
    add_robots(table);
    table.begin(Group::budget);
    table.budget("max-support", "Mean speed of the slowest foot while one is down; it needs no contacts", "M/S",
                 &Budget::support);
    table.budget("max-slide", "Mean speed of planted toes over the ground", "M/S", &Budget::slide);
    table.budget("max-penetration", "Depth of a heel, toe or toe tip in the floor", "METRES", &Budget::penetration);
    table.budget("max-pop", "Angular acceleration of a knee", "RAD/S2", &Budget::pop);
    table.budget("max-floor-gap", "Mean distance of a robot's lowest sole from the floor, while its feet bear it",
                 "METRES", &Budget::floor_gap);
    table.budget("max-past-limit", "Angle by which a joint of a robot's leg passes its limits", "RADIANS",
                 &Budget::past_limit);
    add_article(table);
    table.begin(Group::config_only);
    table.per_take("skip", "Pass over the file, or leave the take as it is", yes_no_codec(), &TakeOptions::skip);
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
