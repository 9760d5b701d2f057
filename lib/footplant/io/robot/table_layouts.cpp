// What the columns of a CSV, or of a quadruped's JSON, mean.

#include <set>

#include "footplant/io/reading.h"
#include "footplant/io/robot/table.h"
#include "footplant/io/robot/trajectory.h"
#include "footplant/io/text.h"

namespace footplant::robot {
namespace {

using arrays::Keys;
using arrays::NdArray;

/// Its rows may go on with the toes in the root's frame, and the velocities of the root, the joints and the toes.
Trajectory in_frames(NdArray& rows, const Model& model) {
    const std::size_t angles = model.coordinates.size();
    const std::size_t toes = 3 * model.character.legs.size();
    const std::size_t pose = root_values + angles;
    const std::size_t rates = pose + toes + root_rates;
    const std::size_t width = rows.shape()[1];
    const bool has_rates = width == rates + angles || width == rates + angles + toes;
    Trajectory trajectory = trajectory_in_rows(rows, 0, has_rates || width == pose + toes ? pose : width, model);
    trajectory.layout = "deepmimic";
    trajectory.has_usual_order = true;
    if (has_rates) {
        trajectory.rates = series_in(&rows, rates, angles);
        trajectory.bodies.push_back(
            {.velocity = series_in(&rows, pose + toes, 3), .spin = series_in(&rows, pose + toes + 3, 3)});
    }
    for (std::size_t toe = 0; toe < toes && (has_rates || width == pose + toes); toe += 3) {
        trajectory.bodies.push_back(
            {.position = series_in(&rows, pose + toe, 3),
             .velocity = series_in(width > rates + angles ? &rows : nullptr, rates + angles + toe, 3),
             .is_local = true});
    }
    return trajectory;
}

/// The mean step of a column that rises in even steps. Otherwise zero.
double even_step(const NdArray& rows, std::size_t column) {
    const std::size_t last = rows.shape()[0] - 1;
    const auto at = [&](std::size_t row) { return rows.at(row * rows.shape()[1] + column); };
    const double step = last > 0 ? (at(last) - at(0)) / static_cast<double>(last) : 0;
    for (std::size_t row = 0; row < last; ++row) {
        if (!(std::abs(at(row + 1) - at(row) - step) < step / 2)) {
            return 0;
        }
    }
    return step;
}

/// Zero unless `step` can be the seconds from one frame to the next.
double rate_of_step(double step) {
    return step > 0 && step < 1 / lowest_believed_fps ? usual_rate(1 / step, 1e-3) : 0;
}

/// One column more in front may count the frames, or give their times.
Trajectory in_plain_csv(NdArray& rows, const Model& model) {
    const std::size_t width = rows.shape()[1];
    const double step =
        width == 1 + root_values + model.coordinates.size() && !has_quaternion_at(rows, 3) ? even_step(rows, 0) : 0;
    Trajectory trajectory = trajectory_in_rows(rows, step > 0 ? 1 : 0, width - (step > 0 ? 1 : 0), model);
    trajectory.layout = "csv";
    trajectory.shown_fps = rate_of_step(step);
    return trajectory;
}

class HeaderReader {
public:
    HeaderReader(NdArray& rows, const Keys& header)
        : rows_(rows),
          header_(header),
          names_(tabulate<std::string>(count(header), [&](int i) { return bare_name(header[i]); })) {}

    [[nodiscard]] bool names_any_joint(const Model& model) const {
        return std::ranges::any_of(model.coordinates, [&](const Coordinate& one) {
            return std::ranges::count(names_, bare_name(model.name_of(one))) > 0;
        });
    }

    [[nodiscard]] Trajectory read(const Model& model) {
        Trajectory trajectory{.layout = "csv_header", .frames = static_cast<int>(rows_.shape()[0])};
        read_root(trajectory);
        trajectory.angles = series_in(&rows_, 0, header_.size());
        trajectory.order = order_by_names(model, header_, rows_.name());
        trajectory.rates = {&rows_, std::vector(header_.size(), Series::absent)};
        trajectory.angles.unit = trajectory.rates.unit =
            trajectory.rotation_kind == RotationKind::euler ? radians(1) : 1;
        for (const int column : trajectory.order) {
            if (column >= 0) {
                used_.insert(column);
                const std::string& name = names_[column];
                trajectory.rates.columns[column] =
                    column_of({name, name + "joint", name + "dof", name + "jointdof"}, {"angvel", "vel", "velocity"});
            }
        }
        if (const std::size_t time = column_of({"time", "t", "timestamp", "times"}, {""}); time != Series::absent) {
            trajectory.shown_fps = rate_of_step(even_step(rows_, time));
        }
        for (std::size_t column = 0; column < header_.size(); ++column) {
            const bool is_number = !std::isnan(rows_.at(column));
            if (!used_.contains(column) && is_number && even_step(rows_, column) == 0 &&
                rows_.at(column) != rows_.at(rows_.size() - header_.size() + column)) {
                trajectory.stale.push_back(header_[column]);
            }
        }
        return trajectory;
    }

private:
    /// The one whose name is one of `starts` and then one of `ends`.
    std::size_t column_of(const Keys& starts, const Keys& ends) {
        std::size_t found = Series::absent;
        for (std::size_t column = 0; column < names_.size(); ++column) {
            const auto begins = [&](const std::string& start) {
                return names_[column].starts_with(start) &&
                       std::ranges::count(ends, names_[column].substr(start.size())) > 0;
            };
            if (!std::ranges::any_of(starts, begins)) {
                continue;
            }
            if (found != Series::absent) {
                throw Error(rows_.name() + ": the columns " + excerpt(header_[found]) + " and " +
                            excerpt(header_[column]) + " mean the same; remove one");
            }
            used_.insert(found = column);
        }
        return found;
    }

    /// Of the root, by one of its `words`. It is absent unless it has a column for each of `axes`.
    Series of_root(const Keys& words, std::string_view axes) {
        Series series{&rows_};
        for (const char axis : axes) {
            const auto ends = tabulate<std::string>(count(words), [&](int i) { return words[i] + axis; });
            series.columns.push_back(column_of({"root", "base", "pelvis", ""}, ends));
        }
        return std::ranges::count(series.columns, Series::absent) == 0 ? series : Series();
    }

    void read_root(Trajectory& trajectory) {
        constexpr double centimetre = 0.01;
        constexpr double rate_of_bones_seed = 120;
        trajectory.position = of_root({"translate"}, "xyz");
        trajectory.rotation = of_root({"rotate"}, "xyz");
        if (trajectory.position.exists() && trajectory.rotation.exists()) {
            trajectory.position.unit = centimetre;
            trajectory.rotation_kind = RotationKind::euler;
            trajectory.usual_fps = rate_of_bones_seed;
        } else {
            trajectory.position = of_root({"pos", "position", "trans", "p", ""}, "xyz");
            trajectory.rotation = of_root({"rot", "quat", "ori", "orientation", "q"}, "xyzw");
        }
        // Under any other names, they come first, or after a frame number and a time.
        for (std::size_t first = 0; first < 3 && first + root_values <= header_.size() &&
                                    !(trajectory.position.exists() && trajectory.rotation.exists());
             ++first) {
            if (has_quaternion_at(rows_, first + 3)) {
                trajectory.position = series_in(&rows_, first, 3);
                trajectory.rotation = series_in(&rows_, first + 3, 4);
                trajectory.has_usual_order = false;
                std::ranges::copy(series_in(&rows_, first, root_values).columns, std::inserter(used_, used_.end()));
            }
        }
        if (!trajectory.position.exists() || !trajectory.rotation.exists()) {
            throw Error(rows_.name() +
                        ": its header does not name the root's position and quaternion; call those columns root_pos_x "
                        "to root_pos_z, and root_rot_x to root_rot_w");
        }
        // So that the order is reported, and overridden, as the file has it.
        if (std::vector<std::size_t>& columns = trajectory.rotation.columns;
            columns.back() < columns.front() && columns.size() == 4) {
            std::rotate(columns.begin(), columns.end() - 1, columns.end());
            trajectory.rotation_kind = RotationKind::wxyz;
        }
        trajectory.bodies = {{.velocity = of_root({"linvel", "vel"}, "xyz"), .spin = of_root({"angvel"}, "xyz")}};
        trajectory.bodies.front().velocity.unit = trajectory.position.unit;
    }

    NdArray& rows_;
    const Keys& header_;
    Keys names_;
    std::set<std::size_t> used_;
};

/// The rate at which the stored velocities of the joints are the differences of their angles. Zero if none is.
double rate_of_velocities(const Trajectory& trajectory) {
    Signal ratios;
    for (int column = 0; column < count(trajectory.rates.columns); ++column) {
        for (int frame = 1; frame + 1 < trajectory.frames && trajectory.rates.has(column);
             frame += 1 + trajectory.frames / 200) {
            const double step = (trajectory.angles.at(frame + 1, column) - trajectory.angles.at(frame - 1, column)) / 2;
            if (std::abs(step) > 1e-3) {
                ratios.push_back(trajectory.rates.at(frame, column) / step);
            }
        }
    }
    const double rate = usual_rate(quantile(ratios, 0.5), 0.02);
    return rate >= lowest_believed_fps && is_usable_rate(rate) &&
                   quantile(ratios, 0.75) - quantile(ratios, 0.25) < rate / 2
               ? rate
               : 0;
}

}  // namespace

Trajectory trajectory_in_table(arrays::ArrayFile& file, const Model& model) {
    if (NdArray* rows = file.find({json_key})) {
        return in_frames(*rows, model);
    }
    NdArray& rows = *file.find({csv_key});
    const Keys header = file.texts({header_key});
    HeaderReader reader(rows, header);
    if (!reader.names_any_joint(model)) {
        return in_plain_csv(rows, model);
    }
    Trajectory trajectory = reader.read(model);
    trajectory.shown_fps = trajectory.shown_fps > 0 ? trajectory.shown_fps : rate_of_velocities(trajectory);
    return trajectory;
}

}  // namespace footplant::robot
