#include "app/cli/drop.h"

#include <algorithm>

#include <fmt/format.h>

#include "footplant/io/platform.h"

namespace footplant::app {

namespace fs = std::filesystem;

std::optional<Words> dropped_paths(const Words& arguments) {
    const Words words(arguments.begin() + 1, arguments.end());
    if (!words.empty() && words.front() == "--drop") {
        return Words(words.begin() + 1, words.end());
    }
    const auto is_there = [](const std::string& word) {
        std::error_code absent;
        return fs::exists(word, absent);
    };
    return has_own_console() && std::ranges::all_of(words, is_there) ? std::optional(words) : std::nullopt;
}

Request request_for_drop(const Words& paths) {
    if (paths.empty()) {
        throw Error(
            "drop a folder or some clips onto footplant to clean them; for other options, run footplant --help in a "
            "terminal");
    }
    const fs::path whole = whole_path(paths.front());
    const fs::path first = whole.has_filename() ? whole : whole.parent_path();
    const bool is_one_folder = paths.size() == 1 && fs::is_directory(first);
    const std::string name = is_one_folder ? first.filename().string() + " cleaned" : "cleaned";
    Request request{.inputs = {paths.begin(), paths.end()}, .output = first.parent_path() / name, .preview = true};
    for (int number = 2; fs::exists(request.output); ++number) {
        request.output = first.parent_path() / fmt::format("{} {}", name, number);
    }
    // Several folders keep their own names, and so stay apart.
    const auto is_beside = [&](const std::string& path) {
        return whole_path(path).parent_path() == first.parent_path();
    };
    request.base = !is_one_folder && std::ranges::all_of(paths, is_beside) ? first.parent_path() : "";
    return request;
}

}  // namespace footplant::app
