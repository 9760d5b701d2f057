#pragma once

#include <memory>

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/layout.h"

namespace footplant::arrays {

/// The world positions of the joints, in whatever form an array keeps them. Paths are by the array's own joints.
class Positions {
public:
    virtual ~Positions() = default;

    /// At `frames`, which ascend. Throws Error for a value that is no number.
    [[nodiscard]] virtual std::vector<Path> read(int sample, const std::vector<int>& frames) const = 0;
    /// Adds `moves`, which start at frame 0. A move of exactly zero leaves the stored values as they are.
    virtual void move(int sample, const std::vector<Path>& moves) = 0;
};

/// The columns in a frame of HumanML3D's features (Guo et al. 2022).
inline constexpr std::size_t feature_count = 263;

/// Those features as positions. `mean` is used if they are normalised, with the std that lies beside it. Throws Error
/// if they are and it is missing or is another's, and NothingToClean if they are no motion.
[[nodiscard]] std::unique_ptr<Positions> open_features(Contents& contents, NpyArray& array, const Layout& layout,
                                                       const std::filesystem::path& mean);

/// A few frames from all over a take, enough to tell the lengths of its bones.
[[nodiscard]] std::vector<int> survey_frames(int frames);

}  // namespace footplant::arrays
