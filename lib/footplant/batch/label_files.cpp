#include "footplant/batch/label_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "footplant/batch/kit_labels.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"
#include "footplant/report/npy.h"

namespace footplant::batch {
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

/// Finds the array of each take among those of a clip.
class ArrayLabels {
public:
    ArrayLabels(const LabelFiles& files, const Document& document) : files_(files), endings_(document.takes()) {
        for (const fs::path& path : files.paths) {
            const std::string name = path.filename().string();
            for (std::size_t at = name.find(mark); at != std::string::npos; at = name.find(mark, at + 1)) {
                by_ending_.emplace(name.substr(at + mark.size()), path);
            }
        }
    }

    /// Empty if the take has none.
    [[nodiscard]] fs::path path_for(const TakeResult& take) const {
        const auto own = by_ending_.find(endings_.of(take));
        if (files_.is_per_take ? own == by_ending_.end() : files_.paths.empty()) {
            return {};
        }
        return files_.is_per_take ? own->second : files_.paths.front();
    }

    std::optional<std::vector<FootLabels>> operator()(const TakeResult& take) const {
        const fs::path path = path_for(take);
        return path.empty() ? std::nullopt : std::optional(labels_from_npy(read_file(path), path.string(), take));
    }

private:
    static constexpr std::string_view mark = ".contacts";

    const LabelFiles& files_;
    NpyEndings endings_;
    std::map<std::string, fs::path> by_ending_;
};

}  // namespace

LabelFiles LabelFinder::labels_for(const fs::path& contacts, const Input& clip) {
    LabelFiles files = given_labels(contacts, clip);
    files.corrections = corrections_.find(clip.path.parent_path(), clip.path);
    return files;
}

LabelFiles LabelFinder::given_labels(const fs::path& contacts, const Input& clip) {
    const fs::path& name = clip.name;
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
    const std::vector<fs::path> saved = saved_reports_.find((contacts / name).parent_path(), clip.path);
    if (!saved.empty()) {
        const auto exact = std::ranges::find(saved, contacts / (whole + std::string(report_suffix)));
        return {contacts, {exact == saved.end() ? saved.front() : *exact}};
    }
    for (const std::string& file : {whole + ".contacts.npy", whole + ".json", whole + ".npy", stem + ".contacts.json",
                                    stem + ".contacts.npy", stem + ".json", stem + ".npy"}) {
        if (std::error_code absent;
            std::ranges::binary_search(listing, file) && !fs::equivalent(contacts / file, clip.path, absent)) {
            return {contacts, {contacts / file}};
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

NpyEndings::NpyEndings(const std::vector<TakeInfo>& takes) : has_several_takes_(takes.size() > 1) {
    for (const TakeInfo& take : takes) {
        ++namesakes_[in_lower_case(file_name_part(take.name))];
    }
}

std::string NpyEndings::of(const TakeResult& take) const {
    std::string ending;
    if (has_several_takes_) {
        const std::string part = file_name_part(take.name);
        const int namesakes = namesakes_.at(in_lower_case(part));
        ending = namesakes > 1 ? fmt::format(".{}.{}", part, take.index) : '.' + part;
    }
    if (!take.character.empty()) {
        ending += '.' + file_name_part(take.character);
    }
    return ending + ".npy";
}

std::optional<ReportLabels> read_corrections(const LabelFiles& files, const Document& document) {
    const std::vector<fs::path>& paths = files.corrections;
    if (paths.size() > 1) {
        throw Error(fmt::format("{} and {} are both corrections of this clip; keep the one that was saved last",
                                paths[0].string(), paths[1].string()));
    }
    return paths.empty() ? std::nullopt
                         : std::optional(ReportLabels(read_file(paths[0]), paths[0].string(), document.takes()));
}

namespace {

/// All the labels of a clip. For each take, corrections come before the other files.
class LabelSources {
public:
    LabelSources(const LabelFiles& files, const Document& document)
        : files_(files), corrections_(read_corrections(files, document)), arrays_(files, document) {
        if (!files.paths.empty() && !is_array(files.paths.front())) {
            report_.emplace(read_file(files.paths.front()), files.paths.front().string(), document.takes());
        }
    }

    [[nodiscard]] std::optional<std::vector<FootLabels>> feet(const TakeResult& take) const {
        if (auto corrected = corrections_ ? (*corrections_)(take) : std::nullopt) {
            return corrected;
        }
        return report_ ? (*report_)(take) : arrays_(take);
    }

    [[nodiscard]] std::optional<SupportLabels> supports(const TakeResult& take) const {
        const auto corrected = corrections_ ? corrections_->supports(take) : std::nullopt;
        return corrected || !report_ ? corrected : report_->supports(take);
    }

    /// See JointlessSource.
    [[nodiscard]] std::string jointless_source(const TakeResult& take) const {
        if (corrections_ && (*corrections_)(take)) {
            return corrections_->relies_on_names(take) ? files_.corrections.front().string() : "";
        }
        if (report_) {
            return report_->relies_on_names(take) ? files_.paths.front().string() : "";
        }
        return arrays_.path_for(take).string();
    }

    /// Throws Error if the labels do not fit the takes of `result`, and marks those that were corrected.
    void check_and_mark(Result& result) const {
        if (report_) {
            report_->check_characters(result);
        }
        if (corrections_) {
            corrections_->check_characters(result);
            result.corrections = files_.corrections.front().filename().string();
            for (TakeResult& take : result.takes) {
                take.corrected = (*corrections_)(take).has_value();
            }
        }
        if (!files_.paths.empty() && !report_ && !files_.is_per_take && result.takes.size() > 1) {
            throw Error(
                fmt::format("{}: an array labels one take, and the clip has {}; choose it with --take, or give a "
                            "folder of arrays named as --emit npy names them",
                            files_.paths.front().string(), result.takes.size()));
        }
    }

private:
    const LabelFiles& files_;
    std::optional<ReportLabels> corrections_;
    std::optional<ReportLabels> report_;
    ArrayLabels arrays_;
};

}  // namespace

Result run_with_labels(const LabelFiles& files, const Document& document, Options options,
                       const std::function<Result(const Options&)>& run) {
    if (files.paths.empty() && files.corrections.empty()) {
        return run(options);
    }
    const LabelSources sources(files, document);
    options.labels = [&](const TakeResult& take) { return sources.feet(take); };
    options.support_labels = [&](const TakeResult& take) { return sources.supports(take); };
    const auto jointless_source = [&](const TakeResult& take) { return sources.jointless_source(take); };
    Result result = run_with_checked_sides(document, options, jointless_source, run);
    sources.check_and_mark(result);
    return result;
}

}  // namespace footplant::batch
