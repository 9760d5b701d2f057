// Motion as the world positions of the joints.

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/arrays/bone_frames.h"
#include "footplant/io/arrays/feature_array.h"
#include "footplant/io/arrays/joint_positions.h"
#include "footplant/io/arrays/rotation_array.h"

namespace footplant::arrays {
namespace {

/// What Kimodo keeps beside the positions.
struct Followers {
    std::size_t frames = 0;
    std::optional<RotationArray> world;
    std::optional<RotationArray> local;
    NdArray* root = nullptr;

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
        std::vector<std::vector<Quat>> world = positions->rotations(sample, frames);
        if (world.empty()) {
            world = bones.at(sample).rotations(followers.world ? std::vector<int>() : joints, places);
        }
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

protected:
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
        figure_.positions->move(edits.take, moves, edits.tracks);
    }

private:
    Figure figure_;
};

/// Cuts the padding off each take.
void trim_samples(Contents& contents, const NdArray& array, const Layout& layout) {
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

[[noreturn]] void refuse_as_no_motion(const NdArray& array, const ArrayOptions& options) {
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
    if (NdArray* world = file.find({"global_rot_mats"})) {
        followers.world.emplace(*world, RotationForm{RotationForm::matrix}, rows, joints);
        if (NdArray* local = file.find({"local_rot_mats"})) {
            followers.local.emplace(*local, RotationForm{RotationForm::matrix}, rows, joints);
        }
    }
    if (NdArray* root = file.find({"root_positions"});
        root != nullptr && root->size() == 3 * rows && root->is_float()) {
        followers.root = root;
    }
    return followers;
}

/// The joints of the gaps are counted as the array has them.
void bridge_joints(Contents& contents, NdArray& array, const Layout& layout, const Followers& followers) {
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
void set_rest_pose(Skeleton& skeleton, const std::vector<Track>& tracks) {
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
}

/// `contents` have their takes.
std::unique_ptr<Document> open_figure(Contents contents, Figure figure, const JointOrder& order, const NdArray& array) {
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
    const bool has_rotations = figure.followers.world || !figure.positions->rotations(usable.front(), {0}).empty();
    for (int joint = 0; joint < skeleton.size() && !has_rotations; ++joint) {
        // No position shows a turn of the end of a chain.
        skeleton.joints[joint].rotation_channels =
            std::ranges::count(skeleton.joints, joint, &Joint::parent) > 0 ? 3 : 0;
    }
    if (!loose.empty()) {
        contents.warnings.push_back({"loose_joints", std::to_string(loose.size()) + " of its joints, from number " +
                                                         std::to_string(loose.front()) +
                                                         ", do not stay with a body, so they are left where they are"});
    }
    // All at once. Made one by one, each would leave a hole in the heap, and a data set would slow down as it grows.
    std::ranges::fill(contents.skeletons, skeleton);
    for (const int sample : usable) {
        contents.on_sample();
        const std::vector<int> frames = survey_frames(contents.takes[sample].frames);
        for (Gap& gap : contents.takes[sample].gaps) {
            gap.joint = static_cast<int>(std::ranges::find(figure.columns, gap.joint) - figure.columns.begin());
        }
        figure.bones.try_emplace(sample, skeleton, figure.paths(sample, frames));
        set_rest_pose(contents.skeletons[sample], figure.tracks(skeleton, sample, skeleton.all_joints(), frames));
    }
    return std::make_unique<PositionDocument>(std::move(contents), std::move(figure));
}

std::unique_ptr<Document> open_joint_positions(Contents contents, NdArray& array, const Reading& reading) {
    const auto& [layout, order] = reading;
    const bool is_kimodo = contents.file->key_among({"posed_joints"}).has_value();
    contents.add_takes(layout.samples.extent, layout.frames.extent,
                       std::max(order.parents.size(), layout.joints.extent),
                       is_kimodo ? JointOrder().usual_fps : order.usual_fps);
    trim_samples(contents, array, layout);
    contents.facts = {{"kind", "joints"}, {"skeleton", order.name}, {"layout", layout.letters}};
    Figure figure{.positions = open_joints(array, layout, order), .followers = followers_in(*contents.file, layout)};
    bridge_joints(contents, array, layout, figure.followers);
    return open_figure(std::move(contents), std::move(figure), order, array);
}

std::unique_ptr<Document> open_features(Contents contents, NdArray& array, const Layout& layout,
                                        const ArrayOptions& options) {
    const JointOrder order = known_orders(smpl_joints).front();
    const bool is_humanml = layout.values.extent == humanml_features;
    contents.add_takes(layout.samples.extent, layout.frames.extent, smpl_joints,
                       is_humanml ? order.usual_fps : JointOrder().usual_fps);
    trim_samples(contents, array, layout);
    contents.facts = {{"kind", "features"}, {"layout", layout.letters}};
    if (layout.values.extent == motion_x_features) {
        return open_motion_x(std::move(contents), array, layout, options);
    }
    contents.facts.insert(contents.facts.begin() + 1, {"skeleton", is_humanml ? order.name : "SMPL-X"});
    Figure figure{(is_humanml ? open_humanml : open_motion_streamer)(contents, array, layout, options.mean)};
    return open_figure(std::move(contents), std::move(figure), order, array);
}

}  // namespace

std::vector<int> survey_frames(int frames) {
    constexpr int most = 24;
    const int taken = std::min(frames, most);
    return tabulate<int>(taken, [&](int i) { return static_cast<int>(std::int64_t{i} * frames / taken); });
}

std::unique_ptr<Document> open_positions(const Contents& contents, NdArray& array, const ArrayOptions& options) {
    require_floats(array);
    if (const std::optional<Reading> reading = read_as_joints(*contents.file, array, options)) {
        return open_joint_positions(contents, array, *reading);
    }
    // The frames of one kind may be as many as the features of another.
    std::exception_ptr first_failure;
    for (const std::vector<Layout>& layouts : feature_layouts(array, options.layout)) {
        try {
            return open_features(contents, array, only_layout(array, layouts, !options.layout.empty()), options);
        } catch (const Error&) {
            first_failure = first_failure ? first_failure : std::current_exception();
            array.denormalise({});
        }
    }
    if (first_failure) {
        std::rethrow_exception(first_failure);
    }
    refuse_as_no_motion(array, options);
}

}  // namespace footplant::arrays
