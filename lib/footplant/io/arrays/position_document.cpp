// Motion as the world positions of the joints.

#include <ranges>

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/arrays/bone_frames.h"
#include "footplant/io/arrays/joint_orders.h"
#include "footplant/io/arrays/positions.h"
#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {
namespace {

class JointPositions : public Positions {
public:
    JointPositions(NpyArray& array, Layout layout, const JointOrder& order)
        : array_(array),
          layout_(std::move(layout)),
          hips_(order.has_pelvis ? std::vector<int>() : std::vector{order.legs[0][0], order.legs[1][0]}) {}

    [[nodiscard]] std::vector<Path> read(int sample, const std::vector<int>& frames) const override {
        auto paths = tabulate<Path>(static_cast<int>(layout_.joints.extent), [&](int joint) {
            return tabulate<Vec3>(count(frames), [&](int i) {
                return vector_at(array_, layout_.index(sample, frames[i], joint), layout_.values.stride);
            });
        });
        if (!hips_.empty()) {
            paths.push_back(tabulate<Vec3>(
                count(frames), [&](int i) -> Vec3 { return (paths[hips_[0]][i] + paths[hips_[1]][i]) / 2; }));
        }
        return paths;
    }

    void move(int sample, const std::vector<Path>& moves) override {
        const std::size_t stride = layout_.values.stride;
        for (int joint = 0; joint < static_cast<int>(layout_.joints.extent); ++joint) {
            for (int frame = 0; frame < count(moves[joint]); ++frame) {
                const std::size_t index = layout_.index(sample, frame, joint);
                set_vector(array_, index, vector_at(array_, index, stride) + moves[joint][frame], stride);
            }
        }
    }

private:
    NpyArray& array_;
    Layout layout_;
    std::vector<int> hips_;  ///< Of an order that has no pelvis, which is then midway between them.
};

/// What Kimodo keeps beside the positions.
struct Followers {
    std::size_t frames = 0;
    std::optional<RotationArray> world;
    std::optional<RotationArray> local;
    NpyArray* root = nullptr;

    /// Throws Error for a value of the first `length` frames of `sample` that cannot be used.
    void check(int sample, int length, int joints) const {
        for (std::size_t row = sample * frames; row < sample * frames + length; ++row) {
            for (const auto* rotations : {&world, &local}) {
                for (int joint = 0; joint < joints && *rotations; ++joint) {
                    std::ignore = (*rotations)->at(row, joint);
                }
            }
            if (root != nullptr) {
                std::ignore = vector_at(*root, 3 * row);
            }
        }
    }
};

struct Figure {
    std::unique_ptr<Positions> positions;
    std::vector<int> columns;
    Followers followers;
    std::map<int, BoneFrames> bones;  ///< By sample.

    [[nodiscard]] std::vector<Path> paths(int sample, const std::vector<int>& frames) const {
        std::vector<Path> by_column = positions->read(sample, frames);
        return tabulate<Path>(count(columns), [&](int joint) { return std::move(by_column[columns[joint]]); });
    }

    [[nodiscard]] std::vector<Track> tracks(const Skeleton& skeleton, int sample, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const {
        const std::vector<Path> places = paths(sample, frames);
        std::vector<std::vector<Quat>> world =
            bones.at(sample).rotations(followers.world ? std::vector<int>() : joints, places);
        std::vector<Track> loaded(skeleton.size());
        for (const int joint : joints) {
            for (int i = 0; i < count(frames) && followers.world; ++i) {
                world[joint].push_back(followers.world->at(sample * followers.frames + frames[i], columns[joint]));
            }
            Track& track = loaded[joint] = {{places[joint]}, {world[joint]}, {{Vec3::Ones()}}};
            for (int i = 0, parent = skeleton[joint].parent; i < count(frames) && parent != no_joint; ++i) {
                const Quat back = world[parent][i].conjugate();
                track.translation.values[i] = back * (places[joint][i] - places[parent][i]);
                track.rotation.values[i] = back * world[joint][i];
            }
        }
        return loaded;
    }
};

class PositionDocument : public ArrayDocument {
public:
    PositionDocument(Contents contents, Figure figure)
        : ArrayDocument(std::move(contents)), figure_(std::move(figure)) {}

private:
    [[nodiscard]] std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const override {
        return figure_.tracks(skeleton(), take, joints, frames);
    }

    void write(const TakeEdits& edits) override {
        const std::vector<int> joints = skeleton().all_joints();
        const Clip before = evaluate({edits.take, joints});
        const Clip after = with_edits(before, edits.tracks);
        std::vector moves(joints.size(), Path(before.frames()));
        std::vector<WorldTransform> old_pose;
        std::vector<WorldTransform> pose;
        auto& [frames, world, local, root] = figure_.followers;
        for (int frame = 0; frame < before.frames(); ++frame) {
            forward_kinematics(skeleton(), before, frame, joints, old_pose);
            forward_kinematics(skeleton(), after, frame, joints, pose);
            const std::size_t row = edits.take * frames + frame;
            for (const int joint : joints) {
                const int column = figure_.columns[joint];
                moves[column][frame] = pose[joint].position - old_pose[joint].position;
                if (world && pose[joint].basis != old_pose[joint].basis) {
                    world->turn(row, column, Quat(Mat3(pose[joint].basis * old_pose[joint].basis.transpose())));
                }
            }
            for (const TrackEdit& edit : edits.tracks) {
                if (local && !edit.turn.empty()) {
                    local->turn(row, figure_.columns[edit.joint], edit.turn[frame]);
                }
            }
            if (root != nullptr) {
                set_vector(*root, 3 * row, vector_at(*root, 3 * row) + moves[figure_.columns.front()][frame]);
            }
        }
        figure_.positions->move(edits.take, moves);
    }

    Figure figure_;
};

/// Without the frames at its end that are all zero or all NaN, which pad a batch. Zero if there is nothing else.
int unpadded_length(const NpyArray& array, const Layout& layout, int sample, int frames) {
    const auto is_padding = [&](int frame) {
        for (std::size_t i = 0; i < layout.joints.extent * layout.values.extent; ++i) {
            const std::size_t index = layout.index(sample, frame, static_cast<int>(i / layout.values.extent));
            if (std::abs(array.at(index + i % layout.values.extent * layout.values.stride)) > 0) {
                return false;
            }
        }
        return true;
    };
    while (frames > 0 && is_padding(frames - 1)) {
        --frames;
    }
    return frames;
}

/// The `survey_frames`, each put off until a frame with no gap. If they all have one, they stay.
std::vector<int> whole_frames(const NpyArray& array, const Layout& layout, int sample, int frames) {
    const auto has_gap = [&](int frame) {
        return std::ranges::any_of(std::views::iota(std::size_t{0}, 3 * layout.joints.extent), [&](std::size_t i) {
            return std::isnan(
                array.at(layout.index(sample, frame, static_cast<int>(i / 3)) + i % 3 * layout.values.stride));
        });
    };
    std::vector<int> whole;
    int next = 0;
    for (const int frame : survey_frames(frames)) {
        for (next = std::max(next, frame); next < frames && has_gap(next);) {
            ++next;
        }
        whole.resize(whole.size() + (next < frames ? 1 : 0), next);
    }
    return whole.empty() ? survey_frames(frames) : whole;
}

/// Whether most samples are bodies of that order. The takes are not known yet.
bool has_bodies_of(const JointOrder& order, NpyArray& array, const Layout& layout, const NpyArray* lengths) {
    return holds_for_most(static_cast<int>(layout.samples.extent), [&](int sample) -> std::optional<bool> {
        auto length = static_cast<double>(layout.frames.extent);
        if (lengths != nullptr && lengths->size() == layout.samples.extent && lengths->at(sample) >= 0) {
            length = std::min(length, lengths->at(sample));
        }
        const int frames = unpadded_length(array, layout, sample, static_cast<int>(length));
        if (frames == 0) {
            return std::nullopt;
        }
        return has_legs_of(
            order, JointPositions(array, layout, order).read(sample, whole_frames(array, layout, sample, frames)));
    });
}

/// Cuts the padding off each take.
void trim_samples(Contents& contents, const NpyArray& array, const Layout& layout) {
    contents.set_aside_bad_samples([&](int sample, int frames) {
        if (unpadded_length(array, layout, sample, frames) == 0) {
            refuse_as_blank(array);
        }
    });
    for (const int sample : usable_takes(contents.takes)) {
        int& frames = contents.takes[sample].frames;
        frames = std::max(unpadded_length(array, layout, sample, frames), 1);
    }
}

struct Reading {
    Layout layout;
    JointOrder order;
};

/// Whether the shape may be (3, T, 3 J), whose first axis `layouts_of` takes for the coordinates.
bool may_be_batch_of_three_rows(const Shape& shape) {
    return shape.size() == 3 && shape.front() == 3 && shape.back() % 3 == 0;
}

/// Nothing if no layout gives a body. A bad value spoils every frame of a wrong layout, so it is an error only if the
/// array can be read in no other way.
std::optional<Reading> read_as_joints(ArrayFile& file, NpyArray& array, const ArrayOptions& options) {
    std::vector<Layout> layouts = layouts_of(array, 3, true, options.layout);
    std::vector<JointOrder> orders;
    std::exception_ptr bad_value;
    const auto is_no_body = [&](const Layout& layout) {
        if (describes_skeleton(options)) {
            // Nothing tells its joints from its frames but their number, or the habit of the coordinates coming next.
            const bool has_size = options.parents.empty() || options.parents.size() == layout.joints.extent;
            return options.layout.empty() && (layout.letters.find("JC") == std::string::npos || !has_size);
        }
        for (JointOrder& order : known_orders(static_cast<int>(layout.joints.extent))) {
            try {
                if (has_bodies_of(order, array, layout, file.find({"lengths"}))) {
                    orders.push_back(std::move(order));
                    return false;
                }
            } catch (const Error&) {
                bad_value = std::current_exception();
            }
        }
        return true;
    };
    std::erase_if(layouts, is_no_body);
    // Only the bones of a known skeleton can confirm that reading.
    if (layouts.empty() && options.layout.empty() && !describes_skeleton(options) &&
        may_be_batch_of_three_rows(array.shape())) {
        layouts = layouts_of(array, 3, true, "NTJC");
        std::erase_if(layouts, is_no_body);
    }
    // MediaPipe gives each landmark a fourth value, its visibility.
    if (const Shape& shape = array.shape();
        layouts.empty() && !describes_skeleton(options) && shape.size() > 2 && shape.back() == 4) {
        layouts = layouts_of(array, 4, true, options.layout);
        std::erase_if(layouts, [&](const Layout& layout) {
            return layout.joints.extent != mediapipe_landmarks || is_no_body(layout);
        });
    }
    if (layouts.empty()) {
        if (bad_value && layouts_of(array, feature_count, false, options.layout).empty()) {
            std::rethrow_exception(bad_value);
        }
        return std::nullopt;
    }
    const Layout layout = only_layout(array, layouts, !options.layout.empty());
    return Reading{layout, orders.empty()
                               ? described_order(options, static_cast<int>(layout.joints.extent), array.name())
                               : orders.front()};
}

[[noreturn]] void refuse_as_no_motion(const NpyArray& array, const ArrayOptions& options) {
    constexpr std::size_t kit_features = 251;
    const std::string start = array.name() + ": an array of shape " + shape_text(array.shape());
    if (!options.parents.empty()) {
        throw Error(start + " does not have the " + std::to_string(options.parents.size()) +
                    " joints of --parents before its 3 coordinates; if its axes are in another order, give --layout");
    }
    if (std::ranges::count(array.shape(), kit_features) > 0 && std::ranges::count(array.shape(), 3) == 0) {
        throw NothingToClean(start + " may be KIT-ML's features, which are not read; clean their joint positions");
    }
    throw NothingToClean(start +
                         " is no motion of a known skeleton; if it is joint positions, name the legs by "
                         "number, as in --leg left=1,4,7,10, or give --parents, and if need be --layout");
}

Followers followers_in(ArrayFile& file, const Layout& layout) {
    Followers followers{layout.frames.extent};
    const std::size_t rows = layout.samples.extent * layout.frames.extent;
    const int joints = static_cast<int>(layout.joints.extent);
    if (NpyArray* world = file.find({"global_rot_mats"})) {
        followers.world.emplace(*world, RotationForm{RotationForm::matrix}, rows, joints);
        if (NpyArray* local = file.find({"local_rot_mats"})) {
            followers.local.emplace(*local, RotationForm{RotationForm::matrix}, rows, joints);
        }
    }
    if (NpyArray* root = file.find({"root_positions"});
        root != nullptr && root->size() == 3 * rows && root->is_float()) {
        followers.root = root;
    }
    return followers;
}

/// The joints of the gaps are counted as the array has them.
void bridge_joints(Contents& contents, NpyArray& array, const Layout& layout, const Followers& followers) {
    for (const int sample : usable_takes(contents.takes)) {
        const std::size_t row = sample * followers.frames;
        for (int joint = 0; joint < static_cast<int>(layout.joints.extent); ++joint) {
            contents.bridge(sample, joint,
                            {&array, layout.index(sample, 0, joint), layout.frames.stride, 3, layout.values.stride},
                            false);
            for (const auto* rotations : {&followers.world, &followers.local}) {
                if (*rotations) {
                    contents.bridge(sample, joint, (*rotations)->cells(row, joint), true);
                }
            }
        }
        if (followers.root != nullptr) {
            contents.bridge(sample, 0, {followers.root, 3 * row, 3}, false);
        }
    }
}

/// Its first pose, with the bones at their median lengths.
Skeleton with_rest_pose(Skeleton skeleton, const std::vector<Track>& tracks) {
    skeleton.has_rest_pose = false;
    for (int joint = 0; joint < skeleton.size(); ++joint) {
        const Path& offsets = tracks[joint].translation.values;
        Transform& rest = skeleton.joints[joint].rest = tracks[joint][0];
        if (skeleton[joint].parent != no_joint) {
            rest.translation =
                quantile(tabulate<double>(count(offsets), [&](int i) { return offsets[i].norm(); }), 0.5) *
                unit_or(rest.translation, Vec3::Zero());
        }
    }
    return skeleton;
}

}  // namespace

std::vector<int> survey_frames(int frames) {
    constexpr int most = 24;
    const int taken = std::min(frames, most);
    return tabulate<int>(taken, [&](int i) { return static_cast<int>(std::int64_t{i} * frames / taken); });
}

std::unique_ptr<Document> open_positions(Contents contents, NpyArray& array, const ArrayOptions& options) {
    require_floats(array);
    std::optional<Reading> reading = read_as_joints(*contents.file, array, options);
    const bool has_features = !reading;
    if (has_features) {
        const std::vector<Layout> layouts = layouts_of(array, feature_count, false, options.layout);
        if (layouts.empty()) {
            refuse_as_no_motion(array, options);
        }
        reading = {only_layout(array, layouts, !options.layout.empty()),
                   known_orders(count(smpl_order().parents)).front()};
    }
    const Layout& layout = reading->layout;
    const JointOrder& order = reading->order;
    const bool is_kimodo = contents.file->key_among({"posed_joints"}).has_value();
    contents.add_takes(layout.samples.extent, layout.frames.extent,
                       std::max(order.parents.size(), layout.joints.extent),
                       is_kimodo ? JointOrder().usual_fps : order.usual_fps);
    trim_samples(contents, array, layout);
    contents.facts = {
        {"kind", has_features ? "features" : "joints"}, {"skeleton", order.name}, {"layout", layout.letters}};
    Figure figure{has_features ? open_features(contents, array, layout, options.mean)
                               : std::make_unique<JointPositions>(array, layout, order)};
    figure.followers = has_features ? Followers() : followers_in(*contents.file, layout);
    if (!has_features) {
        bridge_joints(contents, array, layout, figure.followers);
    }
    const auto survey = [&](int sample) {
        return figure.positions->read(sample, survey_frames(contents.takes[sample].frames));
    };
    contents.set_aside_bad_samples([&](int sample, int frames) {
        const int joints = count(figure.positions->read(sample, tabulate<int>(frames, std::identity())));
        figure.followers.check(sample, frames, joints);
        if (order.is_known && !has_legs_of(order, survey(sample))) {
            throw Error(array.name() + ": its joints do not make the skeleton that the other samples have");
        }
    });
    const std::vector<int> usable = usable_takes(contents.takes);
    auto [skeleton, columns, loose] = skeleton_of(order, survey(usable.front()), array.name());
    skeleton.declared_up = order.usual_up;
    figure.columns = columns;
    for (int joint = 0; joint < skeleton.size() && !figure.followers.world; ++joint) {
        // No position shows a turn of the end of a chain.
        skeleton.joints[joint].rotation_channels =
            std::ranges::count(skeleton.joints, joint, &Joint::parent) > 0 ? 3 : 0;
    }
    if (!loose.empty()) {
        contents.warnings.push_back({"loose_joints", std::to_string(loose.size()) + " of its joints, from number " +
                                                         std::to_string(loose.front()) +
                                                         ", do not stay with a body, so they are left where they are"});
    }
    for (const int sample : usable) {
        const std::vector<int> frames = survey_frames(contents.takes[sample].frames);
        for (Gap& gap : contents.takes[sample].gaps) {
            gap.joint = static_cast<int>(std::ranges::find(figure.columns, gap.joint) - figure.columns.begin());
        }
        figure.bones.try_emplace(sample, skeleton, figure.paths(sample, frames));
        contents.skeletons[sample] =
            with_rest_pose(skeleton, figure.tracks(skeleton, sample, skeleton.all_joints(), frames));
    }
    return std::make_unique<PositionDocument>(std::move(contents), std::move(figure));
}

}  // namespace footplant::arrays
