// Motion as the world positions of the joints.

#include "footplant/core/motion/kinematics.h"
#include "footplant/io/arrays/bone_frames.h"
#include "footplant/io/arrays/feature_array.h"
#include "footplant/io/arrays/joint_positions.h"

namespace footplant::arrays {
namespace {

/// Gives positions the tracks of a skeleton.
struct PositionTracks {
    std::unique_ptr<Positions> positions;
    std::vector<int> columns;         ///< By joint, its place in the array.
    std::map<int, BoneFrames> bones;  ///< By sample.

    template <typename Value>
    [[nodiscard]] std::vector<Value> by_joint(std::vector<Value> by_column) const {
        return tabulate<Value>(count(columns), [&](int joint) { return std::move(by_column[columns[joint]]); });
    }

    [[nodiscard]] std::vector<Track> tracks(const Skeleton& skeleton, int sample, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const {
        const std::vector<Path> places = by_joint(positions->read(sample, frames));
        const std::vector<std::vector<Quat>> world = positions->has_rotations()
                                                         ? by_joint(positions->rotations(sample, frames))
                                                         : bones.at(sample).rotations(joints, places);
        std::vector<Track> loaded(skeleton.size());
        for (const int joint : joints) {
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
    PositionDocument(Contents contents, PositionTracks source)
        : ArrayDocument(std::move(contents)), source_(std::move(source)) {}

protected:
    [[nodiscard]] std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                            const std::vector<int>& frames) const override {
        return source_.tracks(skeleton(), take, joints, frames);
    }

    void write(const TakeEdits& edits) override {
        const std::vector<int> joints = skeleton().all_joints();
        const Clip before = evaluate({edits.take, joints});
        const Clip after = with_edits(before, edits.tracks);
        const std::size_t turned = source_.positions->has_rotations() ? joints.size() : 0;
        PoseChange change{source_.columns.front(), std::vector(joints.size(), Path(before.frames())), edits.tracks,
                          std::vector(turned, std::vector<Quat>(before.frames(), Quat::Identity()))};
        std::ranges::for_each(change.edits, [&](TrackEdit& edit) { edit.joint = source_.columns[edit.joint]; });
        std::vector<WorldTransform> old_pose;
        std::vector<WorldTransform> pose;
        for (int frame = 0; frame < before.frames(); ++frame) {
            forward_kinematics(skeleton(), before, frame, joints, old_pose);
            forward_kinematics(skeleton(), after, frame, joints, pose);
            for (const int joint : joints) {
                const int column = source_.columns[joint];
                change.moves[column][frame] = pose[joint].position - old_pose[joint].position;
                if (turned > 0 && pose[joint].basis != old_pose[joint].basis) {
                    change.world_turns[column][frame] = Mat3(pose[joint].basis * old_pose[joint].basis.transpose());
                }
            }
        }
        source_.positions->move(edits.take, change);
    }

private:
    PositionTracks source_;
};

/// Cuts the padding off each take.
void trim_samples(Contents& contents, const NdArray& array, const Layout& layout) {
    contents.mark_bad_samples([&](int sample, int frames) {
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
std::unique_ptr<Document> open_document(Contents contents, std::unique_ptr<Positions> positions,
                                        const JointOrder& order, const NdArray& array) {
    const auto sampled_paths = [&](int sample) {
        return positions->read(sample, sample_frames(contents.takes[sample].frames));
    };
    contents.mark_bad_samples([&](int sample, int frames) {
        positions->check(sample, tabulate<int>(frames, std::identity()));
        if (order.is_known && !has_legs_of(order, sampled_paths(sample))) {
            throw Error(array.name() + ": its joints do not make the skeleton that the other samples have");
        }
    });
    const std::vector<int> usable = usable_takes(contents.takes);
    auto [skeleton, columns, loose] = skeleton_of(order, sampled_paths(usable.front()), array.name());
    skeleton.declared_up = order.usual_up;
    for (int joint = 0; joint < skeleton.size() && !positions->has_rotations(); ++joint) {
        // No position shows a turn of the end of a chain.
        skeleton.joints[joint].rotation_channels =
            std::ranges::count(skeleton.joints, joint, &Joint::parent) > 0 ? 3 : 0;
    }
    if (!loose.empty()) {
        contents.warnings.push_back({"loose_joints", std::to_string(loose.size()) + " of its joints, from number " +
                                                         std::to_string(loose.front()) +
                                                         ", do not stay with a body, so they are left where they are"});
    }
    PositionTracks source{std::move(positions), columns};
    // All at once. Made one by one, each would leave a hole in the heap, and a data set would slow down as it grows.
    std::ranges::fill(contents.skeletons, skeleton);
    for (const int sample : usable) {
        contents.on_sample();
        const std::vector<int> frames = sample_frames(contents.takes[sample].frames);
        for (Gap& gap : contents.takes[sample].gaps) {
            gap.joint = static_cast<int>(std::ranges::find(source.columns, gap.joint) - source.columns.begin());
        }
        source.bones.try_emplace(sample, skeleton, source.by_joint(source.positions->read(sample, frames)));
        set_rest_pose(contents.skeletons[sample], source.tracks(skeleton, sample, skeleton.all_joints(), frames));
    }
    return std::make_unique<PositionDocument>(std::move(contents), std::move(source));
}

std::unique_ptr<Document> open_joint_positions(Contents contents, NdArray& array, const JointLayout& found) {
    const auto& [layout, order] = found;
    const bool is_kimodo = contents.file->key_among({"posed_joints"}).has_value();
    contents.add_takes(layout.samples.extent, layout.frames.extent,
                       std::max(order.parents.size(), layout.joints.extent),
                       is_kimodo ? JointOrder().usual_fps : order.usual_fps);
    trim_samples(contents, array, layout);
    contents.facts = {{"kind", "joints"}, {"skeleton", order.name}, {"layout", layout.letters}};
    std::unique_ptr<Positions> positions = open_joints(contents, array, layout, order);
    return open_document(std::move(contents), std::move(positions), order, array);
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
    auto positions = (is_humanml ? open_humanml : open_motion_streamer)(contents, array, layout, options.mean);
    return open_document(std::move(contents), std::move(positions), order, array);
}

}  // namespace

std::unique_ptr<Document> open_positions(const Contents& contents, NdArray& array, const ArrayOptions& options) {
    require_floats(array);
    if (const std::optional<JointLayout> found = read_as_joints(*contents.file, array, options)) {
        return open_joint_positions(contents, array, *found);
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
