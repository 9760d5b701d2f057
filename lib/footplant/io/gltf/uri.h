#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace footplant::gltf {

[[nodiscard]] bool is_data_uri(std::string_view uri);

/// The bytes that a data URI holds. Nothing if it is not valid base64.
[[nodiscard]] std::optional<std::string> decode_data_uri(std::string_view uri);

[[nodiscard]] std::string encode_data_uri(std::string_view bytes);

/// The path from `folder` to the file that `uri` names, which need not exist. Nothing if the URI has a scheme or a
/// host, is absolute, or leads out of the folder's tree, whether by `..` or through a symbolic link.
[[nodiscard]] std::optional<std::filesystem::path> path_within(const std::filesystem::path& folder,
                                                               std::string_view uri);

}  // namespace footplant::gltf
