#pragma once

// Finds what kind of motion a file of arrays holds.

#include "footplant/io/arrays/array_file.h"
#include "footplant/io/document.h"

namespace footplant::arrays {

/// Throws NothingToClean if `file` holds no motion, and Error if it is damaged or could be read in two ways. The
/// document changes the values of its arrays.
[[nodiscard]] std::unique_ptr<Document> open_arrays(const ArrayFile& file, const ArrayOptions& options);

/// One clip among several that have arrays of their own, and so may differ in length.
struct NamedClip {
    std::string name;
    ArrayFile arrays;
};

/// A batch with a take for each of `clips`, of which there must be at least one. A clip that cannot be used is a take
/// with a `problem`. If none can, it throws what the first did.
[[nodiscard]] std::unique_ptr<Document> open_clips(const std::vector<NamedClip>& clips, const ArrayOptions& options);

}  // namespace footplant::arrays
