#pragma once

#include "footplant/io/document.h"

namespace footplant::fbx {

/// Parses an FBX file, binary or ASCII, up to version 7700. Throws Error if it cannot be used.
[[nodiscard]] std::unique_ptr<Document> parse(std::string bytes, const std::filesystem::path& path);

}  // namespace footplant::fbx
