#pragma once

// What the documents of all kinds of arrays share.

#include <utility>

#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/signal.h"
#include "footplant/io/arrays/array_file.h"
#include "footplant/io/document.h"

namespace footplant::arrays {

/// Where the values of one joint of one sample are in an array.
struct Cells {
    NpyArray* array = nullptr;
    std::size_t first = 0;
    std::size_t frame_stride = 0;
    int width = 3;
    std::size_t value_stride = 1;

    [[nodiscard]] std::size_t index(int frame, int value) const {
        return first + frame * frame_stride + value * value_stride;
    }
};

/// What is known of a file of arrays, apart from its motion.
struct Contents {
    std::shared_ptr<ArrayFile> file;
    std::vector<TakeInfo> takes;
    std::vector<Skeleton> skeletons;  ///< By take. They differ only in their rest poses.
    std::size_t padded_frames = 0;    ///< The length of the axis of time.
    std::vector<Fact> facts;
    std::vector<Warning> warnings;
    std::vector<std::filesystem::path> companions;
    std::map<int, std::vector<Cells>> gap_cells;  ///< By take, and as its gaps are.

    /// Adds the gaps of `cells` to the take of `sample`, and gives them stand-ins. A rotation is not joined to one that
    /// has other signs.
    void bridge(int sample, int joint, const Cells& cells, bool is_rotation);

    /// Makes a take of each sample, as long as the file's `lengths` say, and at the file's rate or else `usual_fps`.
    void add_takes(std::size_t samples, std::size_t frames, std::size_t joints, double usual_fps);
    /// In a batch, gives a `problem` to each sample for which `check` throws Error. If none is left, it throws the
    /// first.
    void set_aside_bad_samples(const std::function<void(int sample, int frames)>& check);
    /// Notes that `path` was read with the file, and opens it.
    [[nodiscard]] ArrayFile open_companion(const std::filesystem::path& path);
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
    [[nodiscard]] std::vector<std::filesystem::path> companions() const override { return contents_.companions; }
    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override;
    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& /*essential*/) const override { return {}; }
    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override;
    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override;
    void apply(const Edits& edits) override;

private:
    virtual void write(const TakeEdits& edits) = 0;
    /// By joint, with those of `joints` loaded. These are sorted, and include their ancestors.
    [[nodiscard]] virtual std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                                    const std::vector<int>& frames) const = 0;

    Contents contents_;
};

/// Whether `value` can be a coordinate or an angle.
[[nodiscard]] bool is_sound(double value);
/// As in "(7, 4, 1)".
[[nodiscard]] std::string place_text(const NpyArray& array, std::size_t index);
/// Throws Error for a sample of `array` that is nothing but padding.
[[noreturn]] void refuse_as_blank(const NpyArray& array);
/// Throws Error for a value of `array` that is not sound.
[[noreturn]] void refuse_value(const NpyArray& array, std::size_t index);
/// The three values of `array` from `index`, `stride` apart. Throws Error unless they are sound.
[[nodiscard]] Vec3 vector_at(const NpyArray& array, std::size_t index, std::size_t stride = 1);
void set_vector(NpyArray& array, std::size_t index, const Vec3& vector, std::size_t stride = 1);
/// Throws NothingToClean unless `array` can be written to without rounding to whole numbers.
void require_floats(const NpyArray& array);

/// Whether `holds` for at least half of the first few `samples` that can tell. One that cannot gives nothing, or throws
/// Error if its values are bad. If no sample can tell, the first such Error is thrown.
[[nodiscard]] bool holds_for_most(int samples, const std::function<std::optional<bool>(int sample)>& holds);

/// Finds what kind of motion `file` holds. Throws NothingToClean if it holds none, and Error if it is damaged or
/// could be read in two ways. The document changes the arrays of `file`.
[[nodiscard]] std::unique_ptr<Document> open_arrays(const std::shared_ptr<ArrayFile>& file, ArrayOptions options);

// The two kinds, for `open_arrays`. The first is null if the file has none of its keys.
[[nodiscard]] std::unique_ptr<Document> open_rotations(Contents contents, const ArrayOptions& options);
[[nodiscard]] std::unique_ptr<Document> open_positions(Contents contents, NpyArray& array, const ArrayOptions& options);

}  // namespace footplant::arrays
