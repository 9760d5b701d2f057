#pragma once

// What the feature vectors of all data sets share: a row of numbers for each frame, which a model may have normalised.

#include "footplant/io/arrays/positions.h"

namespace footplant::arrays {

/// The features of an array by sample, frame and column. Invalid numbers throw Error.
class FeatureArray {
public:
    /// A change of less than this is none.
    static constexpr double rounding = 1e-9;

    FeatureArray(NdArray& array, Layout layout) : array_(&array), layout_(std::move(layout)) {}

    [[nodiscard]] double at(int sample, int frame, int column) const;
    [[nodiscard]] Vec3 triple(int sample, int frame, int column) const;
    void set(int sample, int frame, int column, double value);
    void set_triple(int sample, int frame, int column, const Vec3& value);
    void add(int sample, int frame, int column, double change);

    /// The columns from `first` to before `end`, as an array of (samples, frames, columns).
    [[nodiscard]] NdArray columns(std::size_t first, std::size_t end) const;

    /// Unless the features `are_unnormalised` as they are stored, they are read and written through their mean and std
    /// from now on. Those are the keys `mean` and `std`, or else the file `mean` and the one beside it. Throws Error if
    /// they are missing, or leave `are_unnormalised` or `fit_statistics` false. `kind` names the features.
    void denormalise_if_needed(
        Contents& contents, const std::filesystem::path& mean, const std::string& kind,
        const std::function<bool()>& are_unnormalised,
        const std::function<bool()>& fit_statistics = [] { return true; });

private:
    [[nodiscard]] std::size_t index_of(int sample, int frame, int column) const {
        return layout_.index(sample, frame) + column * layout_.values.stride;
    }

    NdArray* array_;
    Layout layout_;
};

/// Whether `holds` for most of the usable takes.
[[nodiscard]] bool holds_for_most_takes(const Contents& contents,
                                        const std::function<bool(int sample, int frames)>& holds);

// Each kind of feature vector. They throw Error if the values are normalised and the statistics are missing or another
// model's.
inline constexpr std::size_t humanml_features = 263;
inline constexpr std::size_t motion_streamer_features = 272;
inline constexpr std::size_t motion_x_features = 322;

/// For each of those sizes that `array` has, the ways in which it does. Motion-X has no bones to check, so
/// it comes last, and beside another kind only if its axis is the usual one.
[[nodiscard]] std::vector<std::vector<Layout>> feature_layouts(const NdArray& array, const std::string& letters);

[[nodiscard]] std::unique_ptr<Positions> open_humanml(Contents& contents, NdArray& array, const Layout& layout,
                                                      const std::filesystem::path& mean);
[[nodiscard]] std::unique_ptr<Positions> open_motion_streamer(Contents& contents, NdArray& array, const Layout& layout,
                                                              const std::filesystem::path& mean);
/// These are SMPL-X parameters side by side. `contents` have their takes.
[[nodiscard]] std::unique_ptr<Document> open_motion_x(Contents contents, NdArray& array, const Layout& layout,
                                                      const ArrayOptions& options);

}  // namespace footplant::arrays
