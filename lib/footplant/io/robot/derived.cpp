#include "footplant/io/robot/derived.h"

#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

/// Central, forward and backward differences: the frames before and after that they take.
constexpr std::array<std::pair<int, int>, 3> stencils = {{{1, 1}, {0, 1}, {1, 0}}};

std::vector<int> probe_frames_of(int frames) {
    constexpr int enough = 48;
    return arrays::evenly_spaced(frames, enough, 0.5);
}

Series part_of(const Series& series, int first, int size) {
    return {series.array, slice(series.columns, {first, first + size}), series.unit};
}

/// The frames from which and to which a difference goes.
std::pair<int, int> span_of(int stencil, int frame, int frames) {
    const int from = std::clamp(frame - stencils.at(stencil).first, 0, frames - 2);
    return {from, std::clamp(frame + stencils.at(stencil).second, from + 1, frames - 1)};
}

WorldTransform placed(const Snapshot& snapshot, const Attachment& own, int frame) {
    return snapshot.poses[frame][own.joint] * own.place;
}

/// Finds the frame of the model that each stored body moves with.
class BodyMatcher {
public:
    BodyMatcher(const Trajectory& trajectory, const Model& model, const Snapshot& pose)
        : trajectory_(trajectory),
          model_(model),
          pose_(pose),
          frames_(probe_frames_of(trajectory.frames)),
          is_taken_(model.links.size()) {
        is_taken_.front() = trajectory.position.array->shape().size() == 3 ? 1 : 0;
    }

    /// Nothing for one that is no part of the robot, such as the world or a box.
    [[nodiscard]] std::optional<Attachment> match(const StoredBody& body) {
        if (!body.position.exists()) {
            return model_.links.front();
        }
        const auto named = std::ranges::find(model_.links, body.name, &Attachment::name);
        if (!body.name.empty() && named != model_.links.end()) {
            return *named;
        }
        const auto places = tabulate<Vec3>(
            count(frames_), [&](int i) { return body.world_position(pose_.poses[frames_[i]][0], frames_[i]); });
        const auto is_blank = [&](int frame) { return body.position.vector(frame).isZero(0); };
        if (std::ranges::all_of(frames_, is_blank)) {
            return std::nullopt;
        }
        const std::optional<Attachment> link = body.name.empty() ? link_at(places, body.rotation) : std::nullopt;
        return link ? link : attachment_at(places, body.is_local ? INFINITY : max_scatter);
    }

private:
    static constexpr double same_place = 0.005;  ///< In metres.
    /// In metres. A point in the world that strays further from every link is no part of the robot.
    static constexpr double max_scatter = 0.04;
    static constexpr double tie = 1e-4;

    /// Links that lie together are stored from the root down.
    [[nodiscard]] std::optional<Attachment> link_at(const Path& places, const Series& rotation) {
        constexpr double metres_per_radian = 0.05;
        const Signal misfits = tabulate<double>(count(model_.links), [&](int link) {
            double sum = is_taken_[link] != 0 ? tie : 0;
            for (int i = 0; i < count(frames_); ++i) {
                const WorldTransform own = placed(pose_, model_.links[link], frames_[i]);
                const double turn =
                    rotation.exists()
                        ? Quat(own.basis).angularDistance(rotation_at(rotation, trajectory_.rotation_kind, frames_[i]))
                        : 0;
                sum += ((own.position - places[i]).norm() + metres_per_radian * turn) / count(frames_);
            }
            return sum;
        });
        const double least = std::ranges::min(misfits);
        if (!(least < same_place)) {
            return std::nullopt;
        }
        const auto link =
            std::ranges::find_if(misfits, [&](double misfit) { return misfit < least + tie / 2; }) - misfits.begin();
        is_taken_[link] = 1;
        return model_.links[link];
    }

    /// The joint in whose frame a point strays by under `least`, and of several the one whose pivot is the nearest, and
    /// the last.
    [[nodiscard]] std::optional<Attachment> attachment_at(const Path& places, double least) const {
        std::optional<Attachment> best;
        for (int joint = 0; joint < model_.skeleton.size(); ++joint) {
            const auto local = tabulate<Vec3>(count(places), [&](int i) {
                const WorldTransform& own = pose_.poses[frames_[i]][joint];
                return Vec3(own.basis.transpose() * (places[i] - own.position));
            });
            const Vec3 mean = sum_over(local, {0, count(local)}) / count(local);
            if (const double misfit = extent_of(local, {0, count(local)}) + tie * 10 * mean.norm();
                misfit <= least + tie / 100) {
                least = std::min(least, misfit);
                best = {joint, {.position = mean}};
            }
        }
        return best;
    }

    const Trajectory& trajectory_;
    const Model& model_;
    const Snapshot& pose_;
    std::vector<int> frames_;
    Flags is_taken_;  ///< By link.
};

class DerivedUpdater {
public:
    DerivedUpdater(const Trajectory& trajectory, const Model& model, const Snapshot& before, double fps)
        : trajectory_(trajectory), model_(model), before_(before), after_(snapshot_of(trajectory, model)), fps_(fps) {}

    void update_hinges() const {
        std::vector<Series> rates;
        std::vector<int> coordinates;
        for (int index = 0; index < count(model_.coordinates); ++index) {
            const int place = trajectory_.order[index];
            if (trajectory_.rates.has(place)) {
                rates.push_back(part_of(trajectory_.rates, place, 1));
                coordinates.push_back(index);
            }
            const Series turn = place >= 0 && trajectory_.axis_angles.exists()
                                    ? part_of(trajectory_.axis_angles, 3 + 3 * place, 3)
                                    : Series();
            for (int frame = 0; frame < trajectory_.frames && turn.exists(); ++frame) {
                turn.add(frame,
                         (after_.values[index][frame] - before_.values[index][frame]) * model_.coordinates[index].axis);
            }
        }
        update_rates(rates, 1,
                     [&](const Snapshot& pose, int item, int /*convention*/, int /*frame*/, int from, int to) {
                         return Vec3(pose.values[coordinates[item]][to] - pose.values[coordinates[item]][from], 0, 0);
                     });
        if (trajectory_.axis_angles.exists()) {
            update_rotation(part_of(trajectory_.axis_angles, 0, 3), RotationKind::axis_angle, model_.links.front());
        }
    }

    void update_bodies() const {
        // Bodies that are stored together have their velocities in one form.
        std::map<std::pair<const arrays::NdArray*, bool>, std::vector<std::pair<const StoredBody*, Attachment>>> groups;
        BodyMatcher matcher(trajectory_, model_, before_);
        for (const StoredBody& body : trajectory_.bodies) {
            if (const std::optional<Attachment> own = matcher.match(body)) {
                update_position(body, *own);
                update_rotation(body.rotation, trajectory_.rotation_kind, *own);
                groups[{body.velocity.array, body.is_local}].emplace_back(&body, *own);
            }
        }
        for (const auto& [array, group] : groups) {
            const auto all = [&, &bodies = group](Series StoredBody::*series) {
                return tabulate<Series>(count(bodies), [&](int i) { return bodies[i].first->*series; });
            };
            update_rates(
                all(&StoredBody::velocity), 4,
                [&, &bodies = group](const Snapshot& pose, int item, int convention, int frame, int from, int to) {
                    return move_of(pose, bodies[item].second, convention, frame, from, to);
                });
            update_rates(
                all(&StoredBody::spin), 2,
                [&, &bodies = group](const Snapshot& pose, int item, int convention, int frame, int from, int to) {
                    const int joint = bodies[item].second.joint;
                    const Eigen::AngleAxisd turn(
                        Mat3(pose.poses[to][joint].basis * pose.poses[from][joint].basis.transpose()));
                    const Vec3 spin = turn.angle() * turn.axis();
                    return convention == 0 ? spin : Vec3(pose.poses[frame][0].basis.transpose() * spin);
                });
        }
    }

private:
    [[nodiscard]] static Vec3 position_of(const Snapshot& pose, const Attachment& own, int frame, bool is_local) {
        const WorldTransform& root = pose.poses[frame][0];
        const Vec3 place = pose.poses[frame][own.joint].to_world(own.place.position);
        return is_local ? Vec3(root.basis.transpose() * (place - root.position)) : place;
    }

    /// By `convention`, a velocity is that of: 0, the origin; 1, the centre of mass; 2, the origin, along the root's
    /// axes; 3, the origin relative to the root.
    [[nodiscard]] static Vec3 move_of(const Snapshot& pose, const Attachment& own, int convention, int frame, int from,
                                      int to) {
        const auto at = [&](int i) {
            return convention == 1 ? pose.poses[i][own.joint].to_world(own.place.to_world(own.mass_centre))
                                   : position_of(pose, own, i, convention == 3);
        };
        return convention == 2 ? Vec3(pose.poses[frame][0].basis.transpose() * (at(to) - at(from)))
                               : Vec3(at(to) - at(from));
    }

    void update_position(const StoredBody& body, const Attachment& own) const {
        for (int frame = 0; frame < trajectory_.frames && body.position.exists(); ++frame) {
            body.position.add(frame, position_of(after_, own, frame, body.is_local) -
                                         position_of(before_, own, frame, body.is_local));
        }
    }

    void update_rotation(const Series& rotation, RotationKind kind, const Attachment& own) const {
        for (int frame = 0; frame < trajectory_.frames && rotation.exists(); ++frame) {
            const Mat3 turn = after_.poses[frame][own.joint].basis * before_.poses[frame][own.joint].basis.transpose();
            turn_rotation(rotation, kind, frame, Quat(turn).normalized());
        }
    }

    /// `change(pose, item, convention, frame, from, to)` is what one of `all` may be the rate of, in each of so many
    /// `conventions`. The convention and the stencil that fit the stored values best are used, and of those that fit
    /// about alike, the first. Values that are all zero only hold a place, and stay.
    template <typename Change>
    void update_rates(const std::vector<Series>& all, int conventions, const Change& change) const {
        constexpr double clearly_better = 0.95;
        const int frames = trajectory_.frames;
        if (frames < 2) {
            return;
        }
        const auto rate = [&](const Snapshot& pose, int item, int form, int frame) -> Vec3 {
            const auto [from, to] = span_of(form / conventions, frame, frames);
            return change(pose, item, form % conventions, frame, from, to) * fps_ / (to - from);
        };
        Signal errors(conventions * stencils.size());
        double size = 0;
        for (int item = 0; item < count(all); ++item) {
            for (const int frame : all[item].exists() ? probe_frames_of(frames) : std::vector<int>()) {
                const Vec3 stored = all[item].has(2) ? all[item].vector(frame) : Vec3(all[item].at(frame, 0), 0, 0);
                size += stored.norm();
                for (int form = 0; form < count(errors); ++form) {
                    errors[form] += (rate(before_, item, form, frame) - stored).norm();
                }
            }
        }
        const double least = std::ranges::min(errors);
        const int form = static_cast<int>(
            std::ranges::find_if(errors, [&](double error) { return !(clearly_better * error > least); }) -
            errors.begin());
        for (int item = 0; item < count(all) && size > 0; ++item) {
            for (int frame = 0; frame < frames && all[item].exists(); ++frame) {
                all[item].add(frame, rate(after_, item, form, frame) - rate(before_, item, form, frame));
            }
        }
    }

    const Trajectory& trajectory_;
    const Model& model_;
    const Snapshot& before_;
    Snapshot after_;
    double fps_;
};

}  // namespace

Snapshot snapshot_of(const Trajectory& trajectory, const Model& model) {
    const bool has_links =
        std::ranges::any_of(trajectory.bodies, [](const StoredBody& body) { return body.position.exists(); });
    Snapshot snapshot{tabulate<Signal>(count(model.coordinates), [&](int index) {
        return tabulate<double>(trajectory.frames, [&](int frame) { return trajectory.value(model, index, frame); });
    })};
    for (int frame = 0; frame < trajectory.frames; ++frame) {
        snapshot.poses.push_back(has_links ? trajectory.pose(model, frame) : std::vector{trajectory.root(frame)});
    }
    return snapshot;
}

void require_consistent(const Trajectory& trajectory, const Model& model) {
    constexpr double same_angle = 0.05;
    const std::vector<int> frames = probe_frames_of(trajectory.frames);
    for (int index = 0; index < count(model.coordinates) && trajectory.axis_angles.exists(); ++index) {
        const Coordinate& own = model.coordinates[index];
        const auto error = [&](int i) {
            return (part_of(trajectory.axis_angles, 3 + 3 * trajectory.order[index], 3).vector(frames[i]) -
                    trajectory.value(model, index, frames[i]) * own.axis)
                .norm();
        };
        if (own.is_of_leg && quantile(count(frames), 0.5, error) > same_angle) {
            throw Error(trajectory.axis_angles.array->name() + ": for joint " + excerpt(model.name_of(own)) +
                        " it is not the angle times the axis in " + model.file_name() +
                        "; give --robot the model that it was made for, or compute it again");
        }
    }
}

void update_derived(const Trajectory& trajectory, const Model& model, const Snapshot& before, double fps) {
    const DerivedUpdater updater(trajectory, model, before, fps);
    updater.update_hinges();
    updater.update_bodies();
}

}  // namespace footplant::robot
