#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace footplant {

/// Takes the bytes of a file, piece by piece.
using ByteSink = std::function<void(std::string_view)>;

/// A file to write, and the function that gives its bytes.
struct OutputFile {
    std::filesystem::path path;
    std::function<void(const ByteSink&)> write;
    /// It may be the only copy of what it replaces. It is written through a link, and is on disk before the rename.
    bool replaces_input = false;
};

/// The whole of a regular file. Throws Error, with its name and the cause, if it cannot be read or is over the limit.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Writes each file under a temporary name beside its place, making folders as needed, and renames them once all are
/// whole. If one cannot be written it throws Error, leaves no temporary file, and earlier files stay as they were.
void write_files(const std::vector<OutputFile>& files);

/// Whether nobody may write to the file at `path`. Version control marks a file that is not checked out so.
[[nodiscard]] bool is_read_only(const std::filesystem::path& path);

/// `write_files` for a single file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace footplant
