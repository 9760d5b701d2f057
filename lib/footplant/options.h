#pragma once

// Every setting, with its default. Unless a comment says otherwise, lengths are in metres and times in seconds for
// the reference body, whose thigh and shin add up to `reference_leg_length`.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "footplant/axis.h"
#include "footplant/result.h"

namespace footplant {

inline constexpr double reference_leg_length = 0.85;

enum class Solver { direct, relax, inertial };
enum class Detector { tracking, threshold };
/// The horizontal root path may sway about the original, is untouched, follows the feet, or is taken out.
enum class RootMode { adjust, keep, follow, remove };
/// Levels and slopes are found; one level is found; heights are left alone; one level at `floor_height`.
enum class FloorMode { automatic, flat, none, fixed };
enum class MotionMode { automatic, travelling, in_place };
/// `close` first makes the take end exactly as it begins, if it nearly does.
enum class LoopMode { automatic, yes, no, close };
/// Whether the first and last poses stay exactly as they are.
enum class EndsMode { automatic, pinned, free };

/// Which joints may change: the pelvis and the legs; the arms and the spine too.
enum class Limbs { legs, all };

/// The article's detector.
struct ThresholdOptions {
    double plant_speed = 0.4;       ///< World-space speed below which a point is planted, in m/s.
    double plant_height = 0.1;      ///< Height above the floor below which a point is planted.
    double vote_window = 5.0 / 60;  ///< Length of the majority vote.
    double blur = 0;                ///< Sigma of the Gaussian that turns the label into a weight. Zero for none.
};

/// The article's solver.
struct RelaxOptions {
    int sweeps = 25000;
    double hard_factor = 0.9;   ///< How far a planted toe moves toward its lock in one sweep.
    double soft_factor = 0.05;  ///< How far every other constraint moves its particles in one sweep.
};

/// The article's causal lock.
struct InertialOptions {
    double blend_time = 0.5;        ///< In which an offset fades to nothing.
    double lock_distance = 0.01;    ///< The output must be this near the input to lock.
    double unlock_distance = 0.25;  ///< An input this far from the lock releases it.
};

/// The article's leg chain, which poses the targets of `relax` and `inertial`.
struct LegChainOptions {
    double softness = 0.005;   ///< Distance over which the leg eases into its limit of reach.
    bool clamp_height = true;  ///< Keep the heel, the toe and its tip above their resting heights.
};

/// A leg named by the user, from the hip down, or an arm from the shoulder down.
struct LegOverride {
    std::string name;
    std::vector<std::string> joints;  ///< Hip, knee, ankle and perhaps toe.
};

struct RigOptions {
    std::vector<LegOverride> legs;  ///< If there are any, these are all the legs.
    std::optional<Axis> up;
    /// Metres per file unit. If set, thresholds are true metres rather than scaled to the legs.
    std::optional<double> unit;
    std::vector<LegOverride> arms;   ///< Shoulder, elbow and wrist. If there are any, these are all the arms.
    std::vector<std::string> spine;  ///< The joints that may bend, from the pelvis up. Empty to find them.
};

/// A clip that an engine cuts from a take.
struct Cut {
    FrameRange frames;
    bool loops = false;
};

/// What may differ between the takes of a file.
struct TakeOptions {
    bool skip = false;  ///< Leave the take as it is, and out of the result.
    Solver solver = Solver::direct;
    Detector detector = Detector::tracking;
    RootMode root = RootMode::adjust;
    FloorMode floor = FloorMode::automatic;
    double floor_height = 0;  ///< For FloorMode::fixed: along the up axis, in the file's units.
    MotionMode motion = MotionMode::automatic;
    LoopMode loop = LoopMode::automatic;
    EndsMode ends = EndsMode::automatic;
    double strength = 1;                 ///< The share of the correction to take, 0 to 1.
    std::optional<double> ground_speed;  ///< To fit the strides of an in-place take to, in file units per second.
    std::optional<double> fps;           ///< Replaces the file's rate, in the analysis only.
    std::vector<FrameRange> ranges;      ///< Each is solved as a clip of its own, and the rest is left alone.
    ThresholdOptions threshold;
    RelaxOptions relax;
    InertialOptions inertial;
    LegChainOptions leg_chain;
    double max_root_move = 0.5;  ///< How far the pelvis may move horizontally, beyond the drift taken out of a stance.
    std::vector<Cut> cuts;       ///< Stand for `ranges` if there are none. These may repeat and overlap.
    bool repair = false;         ///< Fix swapped legs, pops, jitter and short gaps first.
    RootParts extract{.travel = true};  ///< What RootMode::remove takes out.
    Limbs limbs = Limbs::legs;
};

/// When one foot's toe and heel are still. The ranges are sorted, apart and within the take.
struct FootLabels {
    std::vector<FrameRange> toe;
    std::vector<FrameRange> heel;
};

/// When each of TakeResult::supports rests. The ranges of each are sorted, apart and within the take.
using SupportLabels = std::vector<std::vector<FrameRange>>;

/// What the pipeline spends its time on. `write` puts the changes into the document, in memory.
enum class Stage { read, rig, detect, solve, pose, write, measure };

/// Is to call `work` with each of 0 to `count` - 1, on any threads, and return when all are done. `work` throws
/// nothing, and may call this again. An empty one stands for the calling thread alone. It is called often during long
/// work, and may throw instead to stop that.
using Spread = std::function<void(int count, const std::function<void(int)>& work)>;

struct Options {
    Reader reader = Reader::automatic;
    RigOptions rig;
    TakeOptions take;
    std::vector<std::string> takes;  ///< The names of the takes to work on. Empty for all.

    /// If set, gives the settings of the take with this name, in place of `take`.
    std::function<TakeOptions(const std::string& name)> take_settings;
    /// If set, gives labels to use instead of a detector's: one entry per foot of `take`, or nothing to detect them.
    /// `take` has its name, character, rate, frame count, and the names and joints of its feet and supports.
    std::function<std::optional<std::vector<FootLabels>>(const TakeResult& take)> labels;
    /// Is told of each stage as it begins, which most do once for each take.
    std::function<void(Stage)> on_stage = [](Stage /*stage*/) {};
    /// Takes, characters, and the legs and stretches of a long take are spread so, and the other hooks are then called
    /// from those threads.
    Spread spread;
    bool finds_root_motion = false;  ///< Whether to fill in TakeResult::root_motion.
    /// As `labels`, for hands, knees, elbows and the seat.
    std::function<std::optional<SupportLabels>(const TakeResult& take)> support_labels;
    /// Is called as the work on each take ends, with how many there are. It may be called from the threads of `spread`.
    std::function<void(int takes)> on_take = [](int /*takes*/) {};
};

}  // namespace footplant
