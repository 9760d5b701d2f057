#include "footplant/batch/saved_names.h"

#include "footplant/batch/inputs.h"
#include "footplant/io/encoding.h"
#include "footplant/io/files.h"
#include "footplant/io/text.h"
#include "footplant/report/record.h"

namespace footplant::batch {
namespace {

std::string letters_and_digits(std::string name) {
    std::erase_if(
        name, [](char letter) { return !is_digit(letter) && (lower_case(letter) < 'a' || lower_case(letter) > 'z'); });
    return name;
}

}  // namespace

SavedLabels::Listing SavedLabels::list(const std::filesystem::path& folder) const {
    Listing listing;
    for (const std::string& name : files_in(folder)) {
        if (const std::size_t mark = name.rfind(mark_); mark != std::string::npos && name.ends_with(".json")) {
            listing.emplace(letters_and_digits(name.substr(0, mark)), File{folder / name, name.substr(0, mark)});
        }
    }
    return listing;
}

std::vector<std::filesystem::path> SavedLabels::find(const std::filesystem::path& folder,
                                                     const std::filesystem::path& clip) {
    if (!listings_.contains(folder)) {
        listings_[folder] = list(folder);
    }
    const std::string name = clip.filename().string();
    std::vector<std::filesystem::path> found;
    for (auto [entry, end] = listings_[folder].equal_range(letters_and_digits(name)); entry != end; ++entry) {
        File& file = entry->second;
        if (!file.source) {
            file.source = source_in_report(read_file(file.path));
        }
        std::error_code absent;
        const bool is_anothers = letters_and_digits(*file.source) == entry->first &&
                                 std::filesystem::exists(clip.parent_path() / *file.source, absent);
        if (*file.source == as_utf8(name) || (file.stem == name && !is_anothers)) {
            found.push_back(file.path);
        }
    }
    return found;
}

}  // namespace footplant::batch
