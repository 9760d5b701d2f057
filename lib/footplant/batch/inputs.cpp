#include "footplant/batch/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "footplant/io/document.h"
#include "footplant/io/encoding.h"
#include "footplant/io/platform.h"
#include "footplant/settings/codecs.h"
#include "footplant/settings/glob.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) {
    return path.filename().string().starts_with('.');
}

bool is_export(const fs::path& array) {
    return array.filename().string().find(".contacts.") != std::string::npos;
}

/// Of what one folder gave, from `first` on.
void drop_what_is_no_motion(std::vector<Input>& clips, std::size_t first, bool wants_arrays,
                            const std::function<bool(const Input&)>& has_robot) {
    const auto start = clips.begin() + static_cast<std::ptrdiff_t>(first);
    const bool takes_arrays = wants_arrays || std::none_of(start, clips.end(), [](const Input& clip) {
                                  return has_clip_extension(clip.path);
                              });
    const auto is_other = [&](const Input& clip) {
        return (has_table_extension(clip.path) || (has_array_extension(clip.path) && !takes_arrays)) &&
               !has_robot(clip);
    };
    clips.erase(std::remove_if(start, clips.end(), is_other), clips.end());
}

/// Read as a stream, since it may be a pipe.
std::string read_list(const fs::path& path) {
    std::FILE* stream = path == "-" ? stdin : open_to_read(path);
    std::string bytes;
    std::array<char, BUFSIZ> block{};
    while (stream != nullptr && std::feof(stream) == 0 && std::ferror(stream) == 0) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    }
    const std::string cause = last_file_error();
    const bool has_failed = stream == nullptr || std::ferror(stream) != 0;
    if (stream != nullptr && stream != stdin) {
        static_cast<void>(std::fclose(stream));
    }
    if (has_failed) {
        throw Error(fmt::format("{}: cannot be read: {}", path.string(), cause));
    }
    return bytes;
}

/// One path to a line, or separated by NUL as `find -print0` gives them.
std::vector<fs::path> listed_paths(const fs::path& list) {
    std::string text = read_list(list);
    // Without a byte-order mark the bytes stay as they are, since a file's name need not be UTF-8.
    if (text.starts_with("\xEF\xBB\xBF") || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        text = saved_text(text);
    }
    const std::string_view separators = text.find('\0') == std::string::npos ? "\r\n" : std::string_view("\0", 1);
    std::vector<fs::path> paths;
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = rest.substr(0, rest.find_first_of(separators));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        if (std::error_code absent; !fs::exists(line, absent)) {
            // Editors leave spaces about a path, and Explorer's "Copy as path" puts it in quotes.
            line = line.substr(0, line.find_last_not_of(" \t\"") + 1);
            line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t\"")));
        }
        if (!line.empty()) {
            paths.emplace_back(line);
        }
    }
    return paths;
}

class FolderSearch {
public:
    FolderSearch(const fs::path& output, Inputs& found)
        : found_(found), output_(output.empty() ? output : real_path(output)) {}

    void search(const fs::path& folder, const fs::path& name) {
        std::error_code error;
        fs::path place = real_path(folder);
        const bool is_output = !entered_.empty() && place == output_;
        // A link back to a folder above this one would only give the same clips again.
        if (is_output || std::count(entered_.begin(), entered_.end(), place) > 0) {
            return;
        }
        entered_.push_back(std::move(place));
        found_.folders.push_back(folder);
        for (const FolderEntry& entry : list_folder(folder, error)) {
            visit(entry, name / entry.path.filename());
        }
        if (error) {
            found_.clips.push_back({.path = folder,
                                    .name = name.empty() ? folder : name,
                                    .problem = "the folder cannot be read: " + error.message()});
        }
        entered_.pop_back();
    }

private:
    void visit(const FolderEntry& entry, const fs::path& name) {
        if (is_hidden(name)) {
            return;
        }
        if (entry.is_folder) {
            search(entry.path, name);
        } else if (has_clip_extension(name) || (has_input_extension(name) && !is_export(name))) {
            found_.clips.push_back({entry.path, name});
        }
    }

    Inputs& found_;
    fs::path output_;
    std::vector<fs::path> entered_;
};

fs::path name_from_base(const fs::path& input, const fs::path& base) {
    const fs::path name = whole_path(input).lexically_relative(whole_path(base));
    if (name.empty() || *name.begin() == "..") {
        throw Error(fmt::format("{}: is not inside --base {}", input.string(), base.string()));
    }
    return name == "." ? fs::path() : name;
}

/// What a POSIX shell makes of `*` and `?`, which those of Windows pass on. A file that has them in its name is itself.
std::vector<fs::path> paths_matching(const fs::path& pattern) {
    if (std::error_code absent; pattern.empty() || fs::exists(pattern, absent)) {
        return {pattern};
    }
    std::vector<fs::path> matches;
    if (pattern.string().find_first_of("*?") == std::string::npos || !pattern.has_filename()) {
        return matches;
    }
    for (const fs::path& folder : paths_matching(pattern.parent_path())) {
        std::error_code unreadable;
        for (const FolderEntry& entry : list_folder(folder, unreadable)) {
            if (!is_hidden(entry.path) &&
                matches_name(as_utf8(pattern.filename().string()), as_utf8(entry.path.filename().string()))) {
                matches.push_back(entry.path);
            }
        }
    }
    std::ranges::sort(matches);
    return matches;
}

}  // namespace

Inputs find_inputs(const Request& request, const std::function<bool(const Input&)>& has_robot) {
    std::vector<fs::path> given;
    for (const fs::path& input : request.inputs) {
        const std::vector<fs::path> matches = paths_matching(input);
        given.insert(given.end(), matches.begin(), matches.end());
        if (matches.empty()) {
            given.push_back(input);
        }
    }
    if (!request.files_from.empty()) {
        const std::vector<fs::path> listed = listed_paths(request.files_from);
        given.insert(given.end(), listed.begin(), listed.end());
    }
    Inputs found;
    FolderSearch folders(request.output, found);
    Words searched;
    for (const fs::path& path : given) {
        if (path.empty()) {
            throw Error("an input's path is empty");
        }
        const fs::path name = request.base.empty() ? fs::path() : name_from_base(path, request.base);
        if (std::error_code absent; fs::is_directory(path, absent)) {
            const std::size_t first = found.clips.size();
            folders.search(path, name);
            drop_what_is_no_motion(found.clips, first, request.arrays, has_robot);
            searched.push_back(path.string());
        } else {
            const fs::path own_name = path.has_filename() ? path.filename() : path.parent_path().filename();
            found.clips.push_back({path, name.empty() ? own_name : name, true});
        }
    }
    if (found.clips.empty()) {
        throw Error(searched.empty() ? request.files_from.string() + ": the list names no input"
                                     : join(searched, ", ") +
                                           ": no .bvh, .fbx, .gltf, .glb, .vrma, .npy, .npz, .pkl or .pt file found; a "
                                           "robot's .csv and .txt files are read only with --robot");
    }
    std::stable_sort(found.clips.begin(), found.clips.end(), [](const Input& one, const Input& other) {
        return one.name.generic_string() < other.name.generic_string();
    });
    std::sort(found.folders.begin(), found.folders.end());
    return found;
}

std::vector<std::string> files_in(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (const FolderEntry& entry : list_folder(folder, error)) {
        if (!is_hidden(entry.path)) {
            names.push_back(entry.path.filename().string());
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::vector<std::string> files_under(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (const FolderEntry& entry : list_folder(folder, error)) {
        const std::string name = entry.path.filename().string();
        if (!entry.is_folder) {
            names.push_back(name);
        } else if (!entry.is_link && !is_hidden(entry.path)) {
            for (const std::string& inner : files_under(entry.path)) {
                names.push_back(fmt::format("{}/{}", name, inner));
            }
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

}  // namespace footplant::batch
