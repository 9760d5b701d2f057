#include "footplant/io/reading.h"
#include "footplant/io/robot/derived.h"
#include "footplant/io/robot/open_robot.h"
#include "footplant/io/robot/orders.h"
#include "footplant/io/robot/table.h"

namespace footplant::robot {
namespace {

/// Throws Error for the first value that cleaning may read and that is no usable number.
void require_sound(const Trajectory& trajectory) {
    Series angles{trajectory.angles.array};
    for (const int place : trajectory.order) {
        angles.columns.push_back(place < 0 ? Series::absent : trajectory.angles.columns[place]);
    }
    std::vector<Series> all = {trajectory.position, angles, trajectory.rates, trajectory.axis_angles};
    for (const StoredBody& body : trajectory.bodies) {
        all.insert(all.end(), {body.position, body.rotation, body.velocity, body.spin});
    }
    for (const Series& series : all) {
        for (int frame = 0; frame < trajectory.frames; ++frame) {
            for (int value = 0; value < count(series.columns); ++value) {
                std::ignore = series.has(value) ? series.at(frame, value) : 0;
            }
        }
    }
}

class RobotDocument : public arrays::ArrayDocument {
public:
    RobotDocument(arrays::Contents contents, const Model& model, Trajectory trajectory, double fps)
        : ArrayDocument(std::move(contents)), model_(model), trajectory_(std::move(trajectory)), fps_(fps) {}

protected:
    void write(const TakeEdits& edits) override {
        const Snapshot before = snapshot_of(trajectory_, model_);
        for (const TrackEdit& edit : edits.tracks) {
            if (edit.joint == 0) {
                move_root(edit);
            } else {
                turn_hinge(edit);
            }
        }
        update_derived(trajectory_, model_, before, fps_);
    }

    [[nodiscard]] std::vector<Track> tracks(int /*take*/, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const override {
        return trajectory_.tracks(model_, joints, frames);
    }

private:
    void move_root(const TrackEdit& edit) const {
        for (int frame = 0; frame < count(edit.shift); ++frame) {
            trajectory_.position.add(frame, edit.shift[frame]);
        }
        for (int frame = 0; frame < count(edit.turn); ++frame) {
            turn_rotation(trajectory_.rotation, trajectory_.rotation_kind, frame, edit.turn[frame]);
        }
    }

    void turn_hinge(const TrackEdit& edit) const {
        // In radians. It keeps an angle within its limits as it is rounded to the file's numbers.
        constexpr double rounding = 1e-6;
        const auto own = std::ranges::find(model_.coordinates, edit.joint, &Coordinate::joint);
        const int place = own != model_.coordinates.end() ? trajectory_.order[own - model_.coordinates.begin()] : -1;
        for (int frame = 0; frame < count(edit.turn) && place >= 0; ++frame) {
            const Quat& turn = edit.turn[frame];
            if (!turn.vec().isZero(0)) {
                const double change =
                    2 * std::atan(turn.vec().dot(skeleton()[edit.joint].rest.rotation * own->axis) / turn.w());
                const double angle = trajectory_.angles.at(frame, place) + change;
                trajectory_.angles.set(frame, place,
                                       std::max(std::min(angle, own->high - rounding), own->low + rounding));
            }
        }
    }

    const Model& model_;  ///< Of the companions.
    Trajectory trajectory_;
    double fps_;
};

}  // namespace

std::unique_ptr<Document> open_robot(arrays::Contents contents, const RobotOptions& options) {
    arrays::ArrayFile& file = *contents.file;
    if (options.model.empty()) {
        throw NothingToClean(file.path().string() +
                             ": it is the trajectory of a robot; give its MJCF or URDF model with --robot");
    }
    const Model& model = contents.companions->robot(options);
    Trajectory trajectory = file.key_among({header_key}) && has_table_extension(file.path())
                                ? trajectory_in_table(file, model)
                                : trajectory_in_arrays(file, model);
    contents.add_takes(1, trajectory.frames, model.skeleton.joints.size(),
                       trajectory.shown_fps > 0 ? trajectory.shown_fps : trajectory.usual_fps);
    TakeInfo& take = contents.takes.front();
    trajectory.frames = take.frames;
    take.rate = take.rate == Rate::usual && trajectory.shown_fps > 0 ? Rate::timed : take.rate;
    const double fps = take.rate == Rate::usual ? options.fps.value_or(take.fps) : take.fps;
    contents.skeletons = {model.skeleton};
    contents.stale_keys = trajectory.stale;
    contents.facts = {{"kind", "robot"}, {"model", model.file_name()}, {"format", trajectory.layout}};
    find_orders(trajectory, model, options.quaternions, contents);
    require_consistent(trajectory, model);
    // So that a bad value is found before anything is written, and in a batch costs only its own clip.
    require_sound(trajectory);
    return std::make_unique<RobotDocument>(std::move(contents), model, std::move(trajectory), fps);
}

}  // namespace footplant::robot

namespace footplant {

std::unique_ptr<Document> parse_table(std::string bytes, const std::filesystem::path& path,
                                      const ArrayOptions& options) {
    return robot::open_robot(
        {std::make_shared<arrays::ArrayFile>(robot::open_table(std::move(bytes), path), path), options.on_sample},
        options.robot);
}

}  // namespace footplant
