#pragma once

#include "footplant/io/bvh/header.h"
#include "footplant/io/bvh/rows.h"
#include "footplant/result.h"

namespace footplant::bvh {

/// The file with only `frames`, and only `joints`, which ascend and hold their own ancestors. Its rows are the file's
/// own text.
[[nodiscard]] std::string text_for_assimp(const TextSource& source, const Header& header, const RowIndex& rows,
                                          const std::vector<int>& joints, FrameRange frames);

}  // namespace footplant::bvh
