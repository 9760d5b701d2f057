#include "footplant/settings/glob.h"

#include <algorithm>
#include <string>
#include <vector>

#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant {
namespace {

using Parts = std::vector<std::string_view>;

/// Matches a sequence against a pattern whose `star` stands for any run of items, in quadratic time at worst.
template <typename Fits>
bool matches_parts(const Parts& pattern, const Parts& items, std::string_view star, Fits fits) {
    // reached[n]: the pattern so far matches the first n items.
    std::vector<bool> reached(items.size() + 1);
    reached[0] = true;
    for (const std::string_view part : pattern) {
        if (part == star) {
            std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
            continue;
        }
        for (std::size_t count = items.size(); count > 0; --count) {
            reached[count] = reached[count - 1] && fits(part, items[count - 1]);
        }
        reached[0] = false;
    }
    return reached.back();
}

Parts characters_of(std::string_view text) {
    Parts characters;
    while (!text.empty()) {
        const auto size = std::find_if_not(text.begin() + 1, text.end(), continues_character) - text.begin();
        characters.push_back(text.substr(0, size));
        text.remove_prefix(size);
    }
    return characters;
}

Parts folders_of(std::string_view path) {
    Parts parts;
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find_first_of("/\\"));
        if (!part.empty() && part != ".") {
            parts.push_back(part);
        }
        path.remove_prefix(std::min(path.size(), part.size() + 1));
    }
    return parts;
}

}  // namespace

bool matches_name(std::string_view pattern, std::string_view name) {
    return matches_parts(characters_of(pattern), characters_of(name), "*", [](auto wanted, auto character) {
        return wanted == "?" || same_but_for_case(wanted, character);
    });
}

bool matches_path(std::string_view pattern, std::string_view path) {
    Parts parts = folders_of(pattern);
    if (pattern.find_first_of("/\\") >= pattern.size() - 1) {
        parts.insert(parts.begin(), "**");
    }
    parts.emplace_back("**");
    return matches_parts(parts, folders_of(path), "**", matches_name);
}

}  // namespace footplant
