#pragma once

// All that the report, the exports and the preview read. Positions and ground speeds are in the file's own units and
// axes. Measures are in metres and seconds for the reference body.

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "footplant/axis.h"
#include "footplant/error.h"

namespace footplant {

using Point = std::array<double, 3>;

enum class Reader { automatic, assimp, native };
enum class Motion { travelling, in_place, stationary, airborne };

/// The take was fully cleaned; was cleaned with some sliding left, or less corrected to keep a limit; is unchanged.
enum class TakeOutcome { cleaned, partly, left };

/// Frames count from 0 at the take's first frame, and `end` is exclusive.
struct FrameRange {
    int start = 0;
    int end = 0;

    [[nodiscard]] int size() const { return end - start; }
    friend bool operator==(const FrameRange&, const FrameRange&) = default;
};

/// Where the frame rate of a take comes from, and so what TakeOptions::fps does.
enum class Rate {
    timed,   ///< The times of its frames, which are often wrong. That setting replaces it.
    stated,  ///< A number among the arrays of the file. It stands.
    usual    ///< The habit of its format, for want of that setting.
};

/// Something about how a file was read.
struct Fact {
    std::string name;
    std::string value;
};

/// Frames in which a file has no value for a joint. They are read as if the frames beside them were joined.
struct Gap : FrameRange {
    int joint = 0;
};

/// An animated take, sampled at evenly spaced frames.
struct TakeInfo {
    std::string name;  ///< A BVH has one take, named after the file.
    double fps = 0;    ///< Zero if the file gives no usable rate.
    int frames = 0;
    double start_time = 0;  ///< Of frame 0, in seconds on the file's own time line.
    Rate rate = Rate::timed;
    double header_fps = 0;  ///< By which editors count the frames of the time line. Zero if the file states none.
    std::string problem;    ///< Why a sample of a batch cannot be used. Evaluating it throws Error.
    std::vector<Gap> gaps;
};

/// A time in which a foot touches the ground, or a point of it is still.
struct Interval : FrameRange {
    bool wraps = false;      ///< One of the two parts of an interval that runs over a loop's seam.
    bool cut_start = false;  ///< It starts with the clip, so this is no touch-down.
    bool cut_end = false;    ///< It ends with the clip, so this is no lift-off.
};

struct Contact : Interval {
    Point position{};  ///< Where the point stands; over a moving ground, where it is at `start`.
    double confidence = 1;
};

/// A joint by its index in the document's skeleton, and its name exactly as in the file.
struct JointRef {
    int index = 0;
    std::string name;
};

struct FootResult {
    std::string name;
    JointRef hip;
    JointRef knee;
    JointRef ankle;
    std::optional<JointRef> toe_joint;  ///< Without one, a point on the foot stands in.
    Point toe_offset{};                 ///< Where the toe or its stand-in is, in the ankle's frame.
    std::vector<Contact> toe;
    std::vector<Contact> heel;
    std::vector<Interval> steps;
    std::vector<float> toe_speed;  ///< Over the ground at each frame, in m/s; after cleaning, if it was cleaned.
};

/// What a body can rest on besides its feet.
enum class Part { hand, knee, elbow, seat };

[[nodiscard]] constexpr std::string_view name_of(Part part) {
    return std::array<std::string_view, 4>{"hand", "knee", "elbow", "seat"}.at(static_cast<std::size_t>(part));
}

struct SupportResult {
    Part part = Part::hand;
    std::string name;  ///< "left_hand", "seat" and so on. Unique within its character.
    JointRef joint;    ///< The wrist, the knee, the elbow or the pelvis.
    std::vector<Contact> contacts;
};

struct ArmResult {
    std::string name;
    JointRef shoulder;
    JointRef elbow;
    JointRef wrist;
};

/// Where a measure is at its worst.
struct Worst {
    std::string foot;
    int frame = 0;
    FrameRange frames;  ///< The contact, or the run of frames, around `frame`.
    double value = 0;
};

/// The value of a measure that could not be taken, such as the slide of a take with no contacts. Test with std::isnan.
inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

/// A `support` up to this does not count as sliding, at any speed of the body, in m/s.
inline constexpr double sound_support = 0.05;

struct Measures {
    double slide = not_measured;        ///< Mean speed of planted toes over the ground, in m/s.
    double heel_slide = not_measured;   ///< The same of planted heels.
    double penetration = not_measured;  ///< Greatest depth of a heel, toe or toe tip in the floor, in metres.
    double pop = not_measured;          ///< Greatest angular acceleration of a knee, lightly smoothed, in rad/s².
    double pose_change = 0;             ///< RMS turn of the leg joints from the input, in degrees.
    std::optional<Worst> worst_slide;   ///< The contact with the greatest mean speed.
    std::optional<Worst> worst_penetration;
    std::optional<Worst> worst_pop;
    std::optional<Worst> worst_pose_change;

    // These use no labels. The first two are not measured for a take that is in the air.
    /// Mean speed over the ground of the slowest toe or heel while a foot is down, in m/s.
    double support = not_measured;
    double skate = not_measured;  ///< Mean speed of the toes, weighted by their nearness to the floor, in m/s.
    double jerk = not_measured;   ///< Mean jerk of the toes and heels, in m/s³.
    double root_move = 0;         ///< Greatest horizontal move of the pelvis from the input, in metres.
    std::optional<Worst> worst_support;

    // Mean speeds over the ground while they rest, in m/s.
    double hand_slide = not_measured;
    double rest_slide = not_measured;  ///< Of hands, knees, elbows and the seat together.

    // Of a robot.
    double floor_gap = not_measured;   ///< Mean distance of the lowest sole from the floor while it stands, in metres.
    double past_limit = not_measured;  ///< The most by which a joint of a leg passes its limits, in radians.
    std::optional<Worst> worst_floor_gap;
    std::optional<Worst> worst_past_limit;
};

struct FloorResult {
    double height = 0;           ///< Of planted toes on the main level, along the up axis.
    std::vector<double> levels;  ///< The height of every level that is stood on, ascending.
    double slope = 0;            ///< In degrees.
};

/// Some of the parts of a root's motion.
struct RootParts {
    bool travel = false;  ///< Over the ground.
    bool turn = false;    ///< About the up axis.
    bool rise = false;    ///< In a jump or a climb.

    [[nodiscard]] bool any() const { return travel || turn || rise; }
    friend bool operator==(const RootParts&, const RootParts&) = default;
};

inline constexpr std::array<std::pair<const char*, bool RootParts::*>, 3> root_part_names = {
    {{"travel", &RootParts::travel}, {"turn", &RootParts::turn}, {"rise", &RootParts::rise}}};

/// Where the root's path is at one frame, from where it starts.
struct RootSample {
    Point position{};     ///< On the ground.
    double distance = 0;  ///< Along the path to there.
    double heading = 0;   ///< In degrees about the up axis.
    double rise = 0;
};

/// What was found for one character in one take, or in one of its ranges.
struct Analysis {
    Motion motion = Motion::airborne;
    bool loop = false;
    bool ends_pinned = false;
    double ground_speed = 0;   ///< Of an in-place take: how fast a game must move the character, per second.
    Point ground_direction{};  ///< The unit vector along which the ground passes under the body. Zero if it is still.
    double ground_turn = 0;    ///< How fast the ground turns about the up axis, in degrees per second.
    std::optional<FloorResult> floor;
    double travel_speed = 0;  ///< Of a take that travels: its mean speed over the ground, per second.
    /// If the strides cannot give TakeOptions::ground_speed: how fast to play the take so that they do.
    std::optional<double> play_rate;
};

struct RangeResult : Analysis {
    FrameRange frames;
};

/// One character in one take. With several ranges, its Analysis is that of the longest.
struct TakeResult : Analysis {
    int index = 0;  ///< Into Document::takes().
    std::string name;
    std::string character;  ///< Empty if the file has only one.
    double leg_length = 0;
    double fps = 0;
    int frames = 0;
    double start_time = 0;
    JointRef pelvis;
    std::vector<FootResult> feet;
    std::vector<RangeResult> ranges;  ///< Only if ranges were asked for.
    /// How far the ground has moved under the body at each frame. Empty if it is still.
    std::vector<Point> ground_travel;
    Measures before;
    std::optional<Measures> after;  ///< On the values as written, and on the same labels as `before`.
    bool changed = false;
    std::vector<Warning> warnings;
    double scale = 1;           ///< Metres of the measures in one unit of the file.
    bool root_follows = false;  ///< Cleaning has put the travel of the ground into the root.
    TakeOutcome outcome = TakeOutcome::left;
    std::string reason;      ///< For `partly` and `left`: a stable code in snake_case. Empty with no `after`.
    bool corrected = false;  ///< Its contacts are those of Result::corrections.
    /// How far cleaning has moved the body back at each frame, to make it in place. Empty if it has not.
    std::vector<Point> removed_travel;
    /// Its `support` is more than the body's speed accounts for; after cleaning, if it was cleaned.
    bool slides = false;
    RootParts removed;  ///< What cleaning has taken out of the motion.
    /// Degrees about the origin by which to turn the body at each frame, before `removed_travel` puts it back.
    std::vector<double> removed_turn;
    std::vector<double> ground_turns;     ///< Degrees by which the ground has turned at each frame of `ground_travel`.
    std::vector<RootSample> root_motion;  ///< For each frame, if Options::finds_root_motion. Each range starts afresh.
    std::vector<ArmResult> arms;
    std::vector<JointRef> spine;  ///< From the pelvis up.
    /// Every hand, knee and elbow, and the seat, whether or not it ever rests.
    std::vector<SupportResult> supports;
};

struct Result {
    std::string source;  ///< The file's name, without its folder.
    Reader reader = Reader::assimp;
    std::string reader_reason;  ///< Why Assimp was passed over, if it was.
    Axis up = Axis::plus_y;
    double leg_length = 0;             ///< Thigh plus shin of the first character.
    std::vector<std::string> reasons;  ///< What was chosen for the rig and why, a sentence each.
    std::vector<TakeResult> takes;
    std::vector<Warning> warnings;  ///< About the file as a whole.
    // Of the clip that was written, and of the settings that shaped it. Left to whoever writes it.
    std::string clip_digest;
    std::string settings_digest;
    std::string corrections;  ///< The name of the file of corrections beside the clip, if there is one.
    std::vector<Fact> array;  ///< How a file of arrays was read. Empty for other files.
    /// Of each file that was written for the clip, and may be written again. None if it was cleaned in place.
    std::vector<std::string> output_digests;
    /// The digests and takes of earlier cleanings of the clip, whose work is still in it.
    std::vector<Result> earlier;
};

}  // namespace footplant
