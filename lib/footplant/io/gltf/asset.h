#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "footplant/error.h"
#include "footplant/io/gltf/glb.h"
#include "footplant/io/gltf/json.h"

namespace footplant::gltf {

/// A glTF or GLB file with the files that it names: its JSON, its buffers, and where its images are.
class Asset {
public:
    /// Throws Error if the container, the JSON or a buffer cannot be used.
    Asset(std::string bytes, std::filesystem::path path);
    Asset(const Asset&) = delete;
    Asset& operator=(const Asset&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string_view bytes() const { return bytes_; }
    /// In bytes, with the buffers that are files of their own.
    [[nodiscard]] std::size_t size() const { return bytes_.size() + buffer_file_bytes_; }
    /// For a plain glTF file, all of it as the JSON.
    [[nodiscard]] const Chunks& chunks() const { return chunks_; }
    [[nodiscard]] const Json& json() const { return json_; }
    [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

    /// Whether the first buffer is the binary chunk of a GLB.
    [[nodiscard]] bool has_binary_buffer() const;
    /// The bytes of an element of `bufferViews`.
    [[nodiscard]] std::string_view view_bytes(const Json& view) const;

    /// The buffers, images and data of extensions that are files of their own.
    [[nodiscard]] std::vector<std::filesystem::path> companions() const;
    /// Copies of those, unchanged, in their places under `folder`; but none that would replace its own original.
    [[nodiscard]] std::vector<OutputFile> companion_copies(const std::filesystem::path& folder) const;

private:
    [[nodiscard]] std::string_view load_buffer(const Json& buffer, bool is_first);
    [[nodiscard]] std::string_view load_buffer_file(const Json& uri);
    /// `kind` begins the code of the warning, if it cannot be copied.
    void add_copied_file(std::string_view uri, const std::string& kind);

    std::filesystem::path path_;
    std::string bytes_;
    Chunks chunks_;
    Json json_;
    std::vector<std::string_view> buffers_;
    std::deque<std::string> embedded_;
    /// By their path from the file's folder. An image has no bytes here: it is read only to be copied.
    std::map<std::filesystem::path, std::optional<std::string>> files_;
    std::size_t buffer_file_bytes_ = 0;
    std::vector<Warning> warnings_;
};

/// All that the glTF or GLB at `path` refers to, whether it is there or not. No buffer is read. Throws Error.
[[nodiscard]] std::vector<std::filesystem::path> files_named_by(const std::filesystem::path& path);

/// A byte count or offset that may be left out for zero.
[[nodiscard]] std::size_t byte_count(const Json& value);

}  // namespace footplant::gltf
