#pragma once

// What standard C++ cannot do, or does wrongly on some system. No other file calls the operating system.
// Narrow strings are UTF-8. MinGW's std::filesystem takes a UNC path for a local one, and lists no folder whose path is
// over 260 characters, so whole paths and listings come from here too.

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace footplant {

// Files.

/// In binary. Null if it fails, and `last_file_error` then says why.
[[nodiscard]] std::FILE* open_to_read(const std::filesystem::path& path);
/// Likewise. It fails if the file exists.
[[nodiscard]] std::FILE* open_new(const std::filesystem::path& path);
[[nodiscard]] std::string last_file_error();

/// Returns once all that was written to `file` would outlast a power cut, or fails.
[[nodiscard]] bool flush_to_disk(std::FILE* file);

/// False if another program holds the file against that, as only Windows lets it.
[[nodiscard]] bool can_be_replaced(const std::filesystem::path& path);
/// In one step, even if `target` is read-only.
[[nodiscard]] bool replace_file(const std::filesystem::path& source, const std::filesystem::path& target);

struct FolderEntry {
    std::filesystem::path path;
    bool is_folder = false;  ///< Or a link to one.
    bool is_link = false;
};

/// In no order. An empty path is the working folder.
[[nodiscard]] std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::error_code& error);

/// Absolute, with no `.` or `..`.
[[nodiscard]] std::filesystem::path whole_path(const std::filesystem::path& path);
/// Likewise, and with the links of the part that exists followed.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);
/// As `generic_string`, but for a UNC path too.
[[nodiscard]] std::string with_slashes(const std::filesystem::path& path);
/// Equal for names that the system's usual file system takes for one.
[[nodiscard]] std::string comparable_name(const std::filesystem::path& path);

// Memory.

/// Asks that memory which is about to be filled come in large pages, where the system has them. For a long clip,
/// taking it a small page at a time costs more than reading the file.
void prefer_large_pages(void* memory, std::size_t size);

/// Has the C library keep freed memory for reuse, and begin its heap with large pages, where it can be told to. Page
/// faults are otherwise a fifth of a long job. It affects the whole process, so it is for the top of `main`.
void tune_heap();

// The process. These are for a program, and not for a library.

/// Makes the standard streams carry bytes as they are, and a write to a closed pipe or a full file fail rather than
/// end the process. Returns the arguments, from the program's name on.
[[nodiscard]] std::vector<std::string> prepare_process(int argc, const char* const* argv);

[[nodiscard]] bool is_terminal(std::FILE* stream);
/// Whether the program was started from the desktop, into a console that closes when it ends.
[[nodiscard]] bool has_own_console();
/// With the user's browser. It does not wait for that.
[[nodiscard]] bool open_page(const std::filesystem::path& page);
/// As if the signal had not been handled, so that the shell or the build tool above stops too.
void end_by_signal(int signal);

}  // namespace footplant
