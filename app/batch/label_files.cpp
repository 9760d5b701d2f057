#include "app/batch/label_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/batch/inputs.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"
#include "footplant/report/labels.h"
#include "footplant/report/npy.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

/// `name` as part of a file's name that every system accepts.
std::string file_name_part(const std::string& name) {
    constexpr std::size_t longest = 64;
    std::string part;
    for (const char letter : as_utf8(name)) {
        if (part.size() >= longest && !continues_character(letter)) {
            break;
        }
        const bool is_safe = static_cast<unsigned char>(letter) > ' ' &&
                             std::string_view("\"*./:<>?\\|\x7F").find(letter) == std::string_view::npos;
        part += is_safe ? letter : '_';
    }
    return part;
}

bool is_array(const fs::path& path) {
    return same_but_for_case(path.extension().string(), ".npy");
}

std::optional<std::vector<FootLabels>> labels_from_arrays(const LabelFiles& files, const Document& document,
                                                          const TakeResult& take) {
    const std::string ending = ".contacts" + npy_ending(document.takes(), take);
    for (const fs::path& path : files.paths) {
        if (!files.is_per_take || path.string().ends_with(ending)) {
            return labels_from_npy(read_file(path), path.string(), take);
        }
    }
    return std::nullopt;
}

}  // namespace

LabelFiles LabelFinder::labels_for(const fs::path& contacts, const fs::path& name) {
    if (contacts.empty()) {
        return {};
    }
    if (!listings_.contains(contacts)) {
        std::error_code error;
        const fs::file_status status = fs::status(contacts, error);
        if (error) {
            throw Error(fmt::format("{}: the labels cannot be read: {}", contacts.string(), error.message()));
        }
        if (!fs::is_directory(status)) {
            return {.paths = {contacts}};
        }
        listings_[contacts] = files_under(contacts);
    }
    const std::vector<std::string>& listing = listings_[contacts];
    const std::string whole = name.generic_string();
    const std::string stem = fs::path(name).replace_extension().generic_string();
    for (const std::string& start : {whole + ".contacts", whole, stem + ".contacts", stem}) {
        for (const char* extension : {".json", ".npy"}) {
            if (std::binary_search(listing.begin(), listing.end(), start + extension)) {
                return {contacts, {contacts / (start + extension)}};
            }
        }
    }
    LabelFiles files{.folder = contacts, .is_per_take = true};
    const std::string start = whole + ".contacts.";
    for (auto file = std::lower_bound(listing.begin(), listing.end(), start);
         file != listing.end() && file->starts_with(start); ++file) {
        if (is_array(*file)) {
            files.paths.push_back(contacts / *file);
        }
    }
    return files;
}

std::string npy_ending(const std::vector<TakeInfo>& takes, const TakeResult& take) {
    std::string ending;
    if (takes.size() > 1) {
        const std::string part = file_name_part(take.name);
        const auto namesakes = std::count_if(takes.begin(), takes.end(), [&](const TakeInfo& other) {
            return same_but_for_case(file_name_part(other.name), part);
        });
        ending = namesakes > 1 ? fmt::format(".{}.{}", part, take.index) : '.' + part;
    }
    if (!take.character.empty()) {
        ending += '.' + file_name_part(take.character);
    }
    return ending + ".npy";
}

Result run_with_labels(const LabelFiles& files, const Document& document, Options options,
                       const std::function<Result(const Options&)>& run) {
    if (files.paths.empty()) {
        Result result = run(options);
        if (!files.folder.empty()) {
            result.warnings.push_back(
                {"no_labels", "the folder of labels has none for this clip, so its contacts were detected"});
        }
        return result;
    }
    const fs::path& first = files.paths.front();
    if (!is_array(first)) {
        const ReportLabels labels(read_file(first), first.string(), document.takes());
        options.labels = std::cref(labels);
        Result result = run(options);
        labels.check_characters(result);
        return result;
    }
    options.labels = [&](const TakeResult& take) { return labels_from_arrays(files, document, take); };
    Result result = run(options);
    if (!files.is_per_take && result.takes.size() > 1) {
        throw Error(
            fmt::format("{}: an array labels one take, and the clip has {}; choose it with --take, or give a "
                        "folder of arrays named as --emit npy names them",
                        first.string(), result.takes.size()));
    }
    return result;
}

}  // namespace footplant::app
