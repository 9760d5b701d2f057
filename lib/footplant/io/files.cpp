#include "footplant/io/files.h"

#include <cstdio>
#include <list>
#include <memory>
#include <random>

#include "footplant/error.h"
#include "footplant/io/limits.h"
#include "footplant/io/platform.h"

namespace footplant {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void cannot_read(const fs::path& path, const std::string& cause) {
    throw Error(path.string() + ": cannot be read: " + cause);
}

[[noreturn]] void cannot_write(const fs::path& path, const std::string& cause) {
    throw Error(path.string() + ": cannot be written: " + cause);
}

/// Checked before opening, since opening a pipe would wait for ever.
std::size_t size_of_regular_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error == std::errc::too_many_symbolic_link_levels) {
        cannot_read(path, "it is a loop of symbolic links");
    }
    if (error) {
        cannot_read(path, error.message());
    }
    if (!fs::is_regular_file(status)) {
        cannot_read(path, fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
    }
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) {
        cannot_read(path, error.message());
    }
    if (size > limits::file_bytes) {
        throw Error(path.string() + ": " + std::to_string(size) + " bytes is over the limit of " +
                    std::to_string(limits::file_bytes) + "; split it into shorter clips");
    }
    return size;
}

/// A file under a temporary name, which is removed unless it is put in its place.
class StagedFile {
public:
    explicit StagedFile(fs::path target) : target_(std::move(target)) {}
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile() {
        if (!temporary_.empty()) {
            std::error_code ignored;
            fs::remove(temporary_, ignored);
        }
    }

    void fill(const OutputFile& output) {
        File file = create();
        output.write([&](std::string_view bytes) {
            if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) {
                cannot_write(target_, last_file_error());
            }
        });
        if ((output.replaces_input && !flush_to_disk(file.get())) || std::fclose(file.release()) != 0) {
            cannot_write(target_, last_file_error());
        }
    }

    void put_in_place() {
        if (!replace_file(temporary_, target_)) {
            cannot_write(target_, last_file_error());
        }
        temporary_.clear();
    }

private:
    File create() {
        std::error_code error;
        const fs::file_status earlier = fs::status(target_, error);
        if (fs::exists(earlier) && !fs::is_regular_file(earlier)) {
            cannot_write(target_, fs::is_directory(earlier) ? "it is a folder" : "it is not a regular file");
        }
        if (!can_be_replaced(target_)) {
            cannot_write(target_, last_file_error());
        }
        const fs::path folder = target_.parent_path();
        if (!folder.empty() && !fs::create_directories(folder, error) && error) {
            cannot_write(target_, "its folder cannot be made: " + error.message());
        }
        // Several threads and processes may write to one folder, and those of a fork would share a generator's state.
        std::random_device entropy;
        const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(entropy);
        const fs::path name = folder / (".footplant-" + std::to_string(number) + ".tmp");
        File file(open_new(name));
        if (!file) {
            cannot_write(target_, last_file_error());
        }
        temporary_ = name;
        if (fs::exists(earlier)) {
            fs::permissions(temporary_, earlier.permissions() & fs::perms::all, error);
        }
        return file;
    }

    fs::path target_;
    fs::path temporary_;
};

}  // namespace

std::string read_file(const fs::path& path) {
    const std::size_t size = size_of_regular_file(path);
    const File file(open_to_read(path));
    if (!file) {
        cannot_read(path, last_file_error());
    }
    std::string bytes;
    bytes.reserve(size);
    prefer_large_pages(bytes.data(), size);
    bytes.resize(size);
    if (std::fread(bytes.data(), 1, size, file.get()) != size) {
        cannot_read(path, std::ferror(file.get()) != 0 ? last_file_error() : "it changed while it was being read");
    }
    return bytes;
}

bool is_read_only(const fs::path& path) {
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    std::error_code absent;
    const fs::file_status status = fs::status(path, absent);
    return fs::is_regular_file(status) && (status.permissions() & writable) == fs::perms::none;
}

void write_files(const std::vector<OutputFile>& files) {
    std::list<StagedFile> staged;
    for (const OutputFile& file : files) {
        if (file.replaces_input && is_read_only(file.path)) {
            cannot_write(file.path, "it is read-only; check it out, or make it writable");
        }
        std::error_code absent;
        const bool is_followed = file.replaces_input && fs::is_symlink(file.path, absent);
        staged.emplace_back(is_followed ? real_path(file.path) : file.path).fill(file);
    }
    for (StagedFile& file : staged) {
        file.put_in_place();
    }
}

void write_file(const fs::path& path, std::string_view bytes) {
    write_files({{path, [bytes](const ByteSink& sink) { sink(bytes); }}});
}

}  // namespace footplant
