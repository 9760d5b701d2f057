#pragma once

// Side files are all that a run writes besides clips. Their names are free or easy to meet, so one is replaced only if
// its content shows that footplant wrote it.

#include <filesystem>
#include <string_view>

namespace footplant::batch {

enum class SideFile { report, page, events, root, csv, npy, stamp, depfile, junit };

/// Whether there is a file at `path`, and it is not empty.
[[nodiscard]] bool has_content(const std::filesystem::path& path);

/// Throws Error, with the way out, if `path` holds anything but a file of that kind from some release.
void check_side_file(const std::filesystem::path& path, SideFile kind);

/// Checks `path` again, since the run itself may have written there, and writes it.
void write_side_file(const std::filesystem::path& path, SideFile kind, std::string_view bytes);

}  // namespace footplant::batch
