#pragma once

#include "footplant/io/document.h"

namespace footplant::gltf {

/// Parses `bytes` as the glTF or GLB file at `path`. Reads the buffers that it names. Throws Error if it cannot be
/// used.
[[nodiscard]] std::unique_ptr<Document> parse(std::string bytes, const std::filesystem::path& path);

}  // namespace footplant::gltf
