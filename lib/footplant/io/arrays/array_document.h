#pragma once

// What the documents of all kinds of arrays share.

#include <utility>

#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/signal.h"
#include "footplant/io/arrays/array_file.h"
#include "footplant/io/arrays/smpl_body.h"
#include "footplant/io/document.h"

namespace footplant::robot {
struct Model;
}

namespace footplant::arrays {

/// Where the values of one joint of one sample are in an array.
struct Cells {
    NdArray* array = nullptr;
    std::size_t first = 0;
    std::size_t frame_stride = 0;
    int width = 3;
    std::size_t value_stride = 1;

    [[nodiscard]] std::size_t index(int frame, int value) const {
        return first + frame * frame_stride + value * value_stride;
    }
};

/// The other files that are read with one of arrays. Each is read once, however many clips need it.
class Companions {
public:
    [[nodiscard]] ArrayFile& open(const std::filesystem::path& path);
    /// From the model at `path`, with so many shapes.
    [[nodiscard]] const SmplBody& body(const std::filesystem::path& path, int betas);
    [[nodiscard]] const robot::Model& robot(const RobotOptions& options);
    [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

private:
    std::vector<std::filesystem::path> paths_;
    std::map<std::filesystem::path, ArrayFile> files_;
    std::map<int, SmplBody> bodies_;  ///< By their betas.
    std::shared_ptr<const robot::Model> robot_;
};

/// What is known of a file of arrays, apart from its motion.
struct Contents {
    std::shared_ptr<ArrayFile> file;
    std::function<void()> on_sample;  ///< That of ArrayOptions.
    std::shared_ptr<Companions> companions = std::make_shared<Companions>();
    bool is_sample = false;  ///< It is one clip of a batch, so a fault of its values is to be found at once.
    std::vector<TakeInfo> takes;
    std::vector<Skeleton> skeletons;  ///< By take. They differ only in their rest poses.
    std::size_t padded_frames = 0;    ///< The length of the axis of time.
    std::vector<Fact> facts;
    std::vector<Warning> warnings;
    Keys stale_keys;                              ///< Were read, but cannot follow the pose.
    std::map<int, std::vector<Cells>> gap_cells;  ///< By take, and as its gaps are.

    /// Adds the gaps of `cells` to the take of `sample`, and gives them stand-ins. A rotation is not joined to one that
    /// has other signs.
    void bridge(int sample, int joint, const Cells& cells, bool is_rotation);

    /// Makes a take of each sample, as long as the file's `lengths` say, and at the file's rate or else `usual_fps`.
    void add_takes(std::size_t samples, std::size_t frames, std::size_t joints, double usual_fps);
    /// In a batch, gives a `problem` to each sample for which `check` throws Error. If none is left, it throws the
    /// first.
    void mark_bad_samples(const std::function<void(int sample, int frames)>& check);
};

class ArrayDocument : public Document {
public:
    /// `contents` need no skeleton for a sample that has a problem.
    explicit ArrayDocument(Contents contents);

    [[nodiscard]] const std::filesystem::path& path() const override { return contents_.file->path(); }
    [[nodiscard]] const Skeleton& skeleton() const override { return contents_.skeletons.front(); }
    [[nodiscard]] const Skeleton* own_skeleton(int take) const override { return &contents_.skeletons.at(take); }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return contents_.takes; }
    [[nodiscard]] std::vector<Warning> warnings() const override { return contents_.warnings; }
    [[nodiscard]] std::vector<Fact> facts() const override { return contents_.facts; }
    [[nodiscard]] std::vector<std::filesystem::path> companions() const override {
        return contents_.companions->paths();
    }
    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override;
    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& /*essential*/) const override { return {}; }
    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override;
    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override;
    void apply(const Edits& edits) override;

protected:
    virtual void write(const TakeEdits& edits) = 0;
    /// By joint, with those of `joints` loaded. These are sorted, and include their ancestors.
    [[nodiscard]] virtual std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                                    const std::vector<int>& frames) const = 0;

private:
    Contents contents_;
};

/// The keys under which a file may state its frame rate.
[[nodiscard]] const Keys& rate_keys();
/// `message` without `path` in front, since a report holds no path.
[[nodiscard]] std::string without_path(std::string_view message, const std::filesystem::path& path);
/// Throws Error if the take has a problem.
void require_usable(const Document& document, int take);

/// Whether `value` can be a coordinate or an angle.
[[nodiscard]] bool is_valid_number(double value);
/// As in "(7, 4, 1)".
[[nodiscard]] std::string place_text(const NdArray& array, std::size_t index);
/// Throws Error for a sample of `array` that is nothing but padding.
[[noreturn]] void refuse_as_blank(const NdArray& array);
/// Throws Error unless it is a valid number.
[[nodiscard]] double number_at(const NdArray& array, std::size_t index);
/// Three of those from `index`, `stride` apart.
[[nodiscard]] Vec3 vector_at(const NdArray& array, std::size_t index, std::size_t stride = 1);
void set_vector(NdArray& array, std::size_t index, const Vec3& vector, std::size_t stride = 1);
/// Throws NothingToClean unless `array` can be written to without rounding to whole numbers.
void require_floats(const NdArray& array);

/// Up to `most` indices below `size`, evenly spaced. The first is `phase` of a step from zero.
[[nodiscard]] std::vector<int> evenly_spaced(std::size_t size, int most, double phase = 0);
/// A few frames from all over a take, enough to tell the lengths of its bones.
[[nodiscard]] inline std::vector<int> sample_frames(int frames) {
    constexpr int enough = 24;
    return evenly_spaced(frames, enough);
}

/// Whether `holds` for at least half of the first few `samples` that can tell. One that cannot gives nothing, or throws
/// Error if its values are bad. If no sample can tell, the first such Error is thrown.
[[nodiscard]] bool holds_for_most(int samples, const std::function<std::optional<bool>(int sample)>& holds);

// The kinds of motion, for `open_arrays`. The first is null if the file lacks any of its keys.
[[nodiscard]] std::unique_ptr<Document> open_pose(Contents contents, const ArrayOptions& options);
[[nodiscard]] std::unique_ptr<Document> open_smpl(Contents contents, const ArrayOptions& options);
/// For `contents` that have their takes.
[[nodiscard]] std::unique_ptr<Document> open_smpl_takes(Contents contents, const ArrayOptions& options);
[[nodiscard]] std::unique_ptr<Document> open_positions(const Contents& contents, NdArray& array,
                                                       const ArrayOptions& options);

struct BatchPart {
    std::unique_ptr<Document> document;  ///< Of one take. Null if the clip cannot be used.
    TakeInfo take;                       ///< Its name, and without a document its frames and its problem.
};

/// At least one of `parts` must have a document.
[[nodiscard]] std::unique_ptr<Document> join_as_batch(std::vector<BatchPart> parts);

}  // namespace footplant::arrays
