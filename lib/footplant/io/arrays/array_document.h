#pragma once

// What the documents of all kinds of arrays share.

#include <utility>

#include "footplant/core/motion/edits.h"
#include "footplant/core/motion/signal.h"
#include "footplant/io/arrays/array_file.h"
#include "footplant/io/document.h"

namespace footplant::arrays {

/// What is known of a file of arrays, apart from its motion.
struct Contents {
    std::shared_ptr<ArrayFile> file;
    std::vector<TakeInfo> takes;
    std::vector<Skeleton> skeletons;  ///< By take. They differ only in their rest poses.
    std::vector<Fact> facts;
    std::vector<Warning> warnings;
    std::vector<std::filesystem::path> companions;

    /// Makes a take of each sample, as long as the file's `lengths` say, and at the file's rate or else `usual_fps`.
    void add_takes(std::size_t samples, std::size_t frames, std::size_t joints, double usual_fps);
    /// Notes that `path` was read with the file, and opens it.
    [[nodiscard]] ArrayFile open_companion(const std::filesystem::path& path);
};

class ArrayDocument : public Document {
public:
    explicit ArrayDocument(Contents contents) : contents_(std::move(contents)) {}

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

private:
    /// By joint, with those of `joints` loaded. These are sorted, and include their ancestors.
    [[nodiscard]] virtual std::vector<Track> tracks(int take, const std::vector<int>& joints,
                                                    const std::vector<int>& frames) const = 0;

    Contents contents_;
};

/// Whether `value` can be a coordinate or an angle.
[[nodiscard]] bool is_sound(double value);
/// Throws Error for a value of `array` that cannot.
[[noreturn]] void refuse_value(const NpyArray& array, std::size_t index);
/// The three values of `array` from `index`, `stride` apart. Throws Error unless they are sound.
[[nodiscard]] Vec3 vector_at(const NpyArray& array, std::size_t index, std::size_t stride = 1);
void set_vector(NpyArray& array, std::size_t index, const Vec3& vector, std::size_t stride = 1);
/// Throws NothingToClean unless `array` can be written to without rounding to whole numbers.
void require_floats(const NpyArray& array);

/// Finds what kind of motion `file` holds. Throws NothingToClean if it holds none, and Error if it is damaged or
/// could be read in two ways. The document changes the arrays of `file`.
[[nodiscard]] std::unique_ptr<Document> open_arrays(const std::shared_ptr<ArrayFile>& file, ArrayOptions options);

// The two kinds, for `open_arrays`. The first is null if the file has none of its keys.
[[nodiscard]] std::unique_ptr<Document> open_rotations(Contents contents, const ArrayOptions& options);
[[nodiscard]] std::unique_ptr<Document> open_positions(Contents contents, NpyArray& array, const ArrayOptions& options);

/// The keys under which joint positions or features are looked for first.
inline const Keys position_keys = {"",         "posed_joints", "joints",   "motion",     "positions",
                                   "joints3d", "smpl_joints",  "features", "keypoints3d"};

}  // namespace footplant::arrays
