#pragma once

#include <stdexcept>
#include <vector>

#include "footplant/core/motion/clip.h"
#include "footplant/io/document.h"

namespace footplant {

/// Assimp refused a file, or what it read cannot be matched to the document. The message is a phrase with the cause.
class AssimpFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Some joints of a document, as Assimp reads them.
class AssimpScene {
public:
    /// Loads the `essential` joints and their ancestors. Throws AssimpFailure.
    AssimpScene(const Document& document, const std::vector<int>& essential, const Spread& spread);

    [[nodiscard]] bool has(int joint) const { return takes_.front().front().tracks[joint].is_loaded(); }
    /// Whether the file has a row for each frame, and not keys to interpolate between.
    [[nodiscard]] bool reads_rows() const { return reads_rows_; }

    /// The track of a joint that it has, at ascending `frames` of a take.
    [[nodiscard]] Track track(int take, int joint, const std::vector<int>& frames) const;

private:
    struct Stretch {
        int take = 0;
        FrameRange frames;
        std::vector<Track> tracks;  ///< By joint.
    };

    [[nodiscard]] static std::vector<Stretch> load(const Document& document, const AssimpInput& input,
                                                   const std::vector<int>& joints);

    std::vector<std::vector<Stretch>> takes_;
    bool reads_rows_ = false;
};

}  // namespace footplant
