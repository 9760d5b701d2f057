#pragma once

// What the readers of all formats share.

#include <vector>

#include "footplant/core/motion/clip.h"
#include "footplant/io/document.h"

namespace footplant {

/// The parser of each format. `path` is for messages, and for finding the buffers of a glTF. They throw Error.
[[nodiscard]] std::unique_ptr<Document> parse_bvh(std::string bytes, const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<Document> parse_fbx(std::string bytes, const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<Document> parse_gltf(std::string bytes, const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<Document> parse_arrays(std::string bytes, const std::filesystem::path& path,
                                                     const ArrayOptions& options);
[[nodiscard]] std::unique_ptr<Document> parse_table(std::string bytes, const std::filesystem::path& path,
                                                    const ArrayOptions& options);

/// Which values of a joint move an essential joint.
struct Influence {
    bool by_translation = false;  ///< It is essential, or an ancestor of one that is.
    bool by_rotation = false;     ///< It is an ancestor of an essential joint. This goes for its scale too.
};

/// By joint.
[[nodiscard]] std::vector<Influence> influence_on(const Skeleton& skeleton, const std::vector<int>& essential);

/// The frames that `request` asks for, listed in full.
[[nodiscard]] std::vector<int> frames_of(const ClipRequest& request, const TakeInfo& take);

/// The usual frame rate, whole or NTSC, that `fps` is within the share `tolerance` of. Otherwise `fps` itself.
[[nodiscard]] double usual_rate(double fps, double tolerance);

}  // namespace footplant
