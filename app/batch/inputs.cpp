#include "app/batch/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "app/settings/codecs.h"
#include "footplant/io/document.h"
#include "footplant/io/encoding.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) {
    return path.filename().string().starts_with('.');
}

/// Read as a stream, since it may be a pipe.
std::string read_list(const fs::path& path) {
    std::FILE* stream = path == "-" ? stdin : std::fopen(path.string().c_str(), "rb");
    std::string bytes;
    std::array<char, BUFSIZ> block{};
    while (stream != nullptr && std::feof(stream) == 0 && std::ferror(stream) == 0) {
        bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    }
    const std::string cause = std::generic_category().message(errno);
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
    FolderSearch(const fs::path& output, Inputs& found) : found_(found) {
        std::error_code absent;
        output_ = fs::canonical(output, absent);
    }

    void search(const fs::path& folder, const fs::path& name) {
        std::error_code error;
        fs::path place = fs::canonical(folder, error);
        const bool is_output = !entered_.empty() && !error && place == output_;
        // A link back to a folder above this one would only give the same clips again.
        if (is_output || std::count(entered_.begin(), entered_.end(), place) > 0) {
            return;
        }
        entered_.push_back(std::move(place));
        found_.folders.push_back(folder);
        for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            visit(*entry, name / entry->path().filename());
        }
        if (error) {
            found_.clips.push_back({.path = folder,
                                    .name = name.empty() ? folder : name,
                                    .problem = "the folder cannot be read: " + error.message()});
        }
        entered_.pop_back();
    }

private:
    void visit(const fs::directory_entry& entry, const fs::path& name) {
        if (is_hidden(name)) {
            return;
        }
        if (std::error_code broken_link; entry.is_directory(broken_link)) {
            search(entry.path(), name);
        } else if (has_clip_extension(name)) {
            found_.clips.push_back({entry.path(), name});
        }
    }

    Inputs& found_;
    fs::path output_;
    std::vector<fs::path> entered_;
};

fs::path name_from_base(const fs::path& input, const fs::path& base) {
    const fs::path name =
        fs::absolute(input).lexically_normal().lexically_relative(fs::absolute(base).lexically_normal());
    if (name.empty() || *name.begin() == "..") {
        throw Error(fmt::format("{}: is not inside --base {}", input.string(), base.string()));
    }
    return name == "." ? fs::path() : name;
}

}  // namespace

Inputs find_inputs(const Request& request) {
    std::vector<fs::path> given = request.inputs;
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
            folders.search(path, name);
            searched.push_back(path.string());
        } else {
            const fs::path own_name = path.has_filename() ? path.filename() : path.parent_path().filename();
            found.clips.push_back({path, name.empty() ? own_name : name, true});
        }
    }
    if (found.clips.empty()) {
        throw Error(searched.empty() ? request.files_from.string() + ": the list names no input"
                                     : join(searched, ", ") + ": no .bvh, .fbx, .gltf or .glb file found");
    }
    std::stable_sort(found.clips.begin(), found.clips.end(),
                     [](const Input& one, const Input& other) { return one.name.native() < other.name.native(); });
    std::sort(found.folders.begin(), found.folders.end());
    return found;
}

std::vector<std::string> files_under(const fs::path& folder) {
    std::vector<std::string> names;
    const std::size_t prefix = (folder / "").generic_string().size();
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (std::error_code broken_link; !entry->is_directory(broken_link)) {
            names.push_back(entry->path().generic_string().substr(prefix));
        } else if (is_hidden(entry->path())) {
            entry.disable_recursion_pending();
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

}  // namespace footplant::app
