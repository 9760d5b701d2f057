#pragma once

#include "footplant/io/document.h"

namespace footplant::bvh {

/// Parses `bytes` as the BVH file at `path`. Throws Error if it cannot be used.
[[nodiscard]] std::unique_ptr<Document> parse(std::string bytes, const std::filesystem::path& path);

}  // namespace footplant::bvh
