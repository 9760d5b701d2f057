#include "footplant/settings/codecs.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "footplant/io/encoding.h"
#include "footplant/io/text.h"
#include "footplant/io/text_source.h"

namespace footplant {
namespace {

template <typename Number>
std::optional<Number> whole_word_as(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(static_cast<double>(value))) {
        return std::nullopt;
    }
    return value;
}

[[noreturn]] void expected(std::string_view what, std::string_view word) {
    throw Error(fmt::format("expected {}, not {}", what, excerpt(word)));
}

template <typename Items, typename Show>
std::string show_list(const Items& items, const char* if_empty, Show show) {
    Words words;
    std::transform(items.begin(), items.end(), std::back_inserter(words), show);
    return words.empty() ? if_empty : join(words, " ");
}

/// For a `limb` of three joints, or of up to `most_joints`. `forms` are the ways to write one.
Codec<std::vector<LegOverride>> limbs_codec(const char* limb, const char* placeholder, const char* forms,
                                            std::size_t most_joints) {
    const auto parse = [=](const Words& words, std::vector<LegOverride>& limbs) {
        limbs.clear();
        for (const std::string& word : words) {
            const std::size_t equals = word.find('=');
            const LegOverride one{word.substr(0, equals), split(word.substr(equals + 1), ',')};
            if (equals == std::string::npos || one.name.empty() || one.joints.size() < 3 ||
                one.joints.size() > most_joints || std::ranges::count(one.joints, "") > 0) {
                expected(forms, word);
            }
            if (std::ranges::count(limbs, one.name, &LegOverride::name) > 0) {
                throw Error(fmt::format("two {}s are named {}", limb, excerpt(one.name)));
            }
            limbs.push_back(one);
        }
        std::ranges::sort(limbs, {}, &LegOverride::name);
    };
    const auto show = [](const std::vector<LegOverride>& limbs) {
        return show_list(limbs, "auto", [](const LegOverride& one) { return one.name + '=' + join(one.joints, ","); });
    };
    return {{.placeholder = placeholder, .repeats = true}, parse, show};
}

FrameRange parse_range(const std::string& word) {
    const Words ends = split(word, ':');
    const auto frame_of = [](const std::string& text) {
        const double frame = whole_word_as<double>(text).value_or(-1);
        return frame >= 0 && frame < std::numeric_limits<int>::max() ? static_cast<int>(std::lround(frame)) : -1;
    };
    const FrameRange range{frame_of(ends.front()), frame_of(ends.back())};
    if (ends.size() != 2 || range.start < 0 || range.size() <= 0) {
        expected("frames A:B with 0 <= A < B (B is exclusive)", word);
    }
    return range;
}

/// A list of `names`, or `none`, which turns on just their `members`.
template <typename Switches>
Codec<Switches> switches_codec(Words names, const std::vector<bool Switches::*>& members) {
    const std::string placeholder = join(names, ",");
    names.emplace_back("none");
    const auto parse = [=](const Words& words, Switches& switches) {
        switches = {};
        for (const std::string& word : words.empty() ? words : split(join(words, ","), ',')) {
            if (const std::size_t choice = parse_choice(word, names); choice < members.size()) {
                switches.*members[choice] = true;
            }
        }
    };
    const auto show = [=](const Switches& switches) {
        Words chosen;
        for (std::size_t choice = 0; choice < members.size(); ++choice) {
            if (switches.*members[choice]) {
                chosen.push_back(names[choice]);
            }
        }
        return chosen.empty() ? names.back() : join(chosen, ",");
    };
    return {{.placeholder = placeholder, .choices = names, .repeats = true}, parse, show};
}

std::string show_range(const FrameRange& range) {
    return fmt::format("{}:{}", range.start, range.end);
}

}  // namespace

Words split(std::string_view text, char separator) {
    Words words(1);
    for (const char letter : text) {
        if (letter == separator) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    for (std::string& word : words) {
        word.erase(word.find_last_not_of(' ') + 1);
        word.erase(0, word.find_first_not_of(' '));
    }
    return words;
}

std::string join(const Words& words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) {
        text.append(&word == words.data() ? "" : separator).append(word);
    }
    return text;
}

std::string suggestion(std::string_view word, const Words& known) {
    const auto nearest = std::min_element(known.begin(), known.end(), [&](const auto& one, const auto& other) {
        return edit_distance(word, one) < edit_distance(word, other);
    });
    if (nearest == known.end() || 2 * edit_distance(word, *nearest) > std::max(word.size(), nearest->size())) {
        return "";
    }
    return fmt::format("; did you mean '{}'?", *nearest);
}

std::size_t parse_choice(const std::string& word, const Words& choices) {
    const auto choice = std::find_if(choices.begin(), choices.end(),
                                     [&](const std::string& known) { return same_but_for_case(word, known); });
    if (choice == choices.end()) {
        throw Error(
            fmt::format("{} is not one of {}{}", excerpt(word), join(choices, ", "), suggestion(word, choices)));
    }
    return choice - choices.begin();
}

int parse_count(std::string_view word, int least) {
    const auto count = whole_word_as<int>(word);
    if (!count || *count < least) {
        expected(fmt::format("a whole number from {} up", least), word);
    }
    return *count;
}

Codec<double> number_codec(const std::string& placeholder, NumberRange bounds) {
    const auto parse = [bounds](const Words& words, double& value) {
        constexpr std::array wanted = {"a number above 0", "a number from 0 up", "a number from 0 to 1"};
        value = whole_word_as<double>(words.back()).value_or(-1);
        if (value < 0 || (bounds == NumberRange::positive && value == 0) ||
            (bounds == NumberRange::fraction && value > 1)) {
            expected(wanted.at(static_cast<std::size_t>(bounds)), words.back());
        }
    };
    return {{placeholder}, parse, number_text};
}

Codec<int> count_codec() {
    return {{"N"},
            [](const Words& words, int& value) { value = parse_count(words.back(), 0); },
            [](int value) { return std::to_string(value); }};
}

Codec<bool> yes_no_codec() {
    return choice_codec<bool>({"no", "yes"});
}

Codec<std::string> path_codec() {
    return {{.placeholder = "PATH", .is_path = true},
            [](const Words& words, std::string& path) { path = words.back(); },
            [](const std::string& path) { return path.empty() ? "none" : path; }};
}

Codec<std::filesystem::path> file_codec() {
    return {{.placeholder = "FILE", .is_path = true},
            [](const Words& words, std::filesystem::path& path) { path = words.back(); },
            [](const std::filesystem::path& path) { return path.empty() ? "none" : path.string(); }};
}

Codec<std::string> layout_codec() {
    const auto parse = [](const Words& words, std::string& letters) {
        letters = words.back() == "auto" ? "" : words.back();
        std::ranges::transform(letters, letters.begin(), [](char letter) { return static_cast<char>(letter & ~' '); });
        if (letters.find_first_not_of("NTJC") != std::string::npos) {
            expected("a letter for each axis, as in TJC or NJCT", words.back());
        }
    };
    return {{"AXES"}, parse, [](const std::string& letters) { return letters.empty() ? "auto" : letters; }};
}

Codec<std::vector<int>> parents_codec() {
    const auto parse = [](const Words& words, std::vector<int>& parents) {
        parents.clear();
        for (const std::string& word : words.empty() ? words : split(join(words, ","), ',')) {
            parents.push_back(parse_count(word, -1));
        }
    };
    return {{.placeholder = "-1,0,...", .repeats = true}, parse, [](const std::vector<int>& parents) {
                return show_list(parents, "auto", [](int parent) { return std::to_string(parent); });
            }};
}

Codec<Words> names_codec() {
    return {
        {.placeholder = "NAME", .repeats = true},
        [](const Words& words, Words& names) { names = words; },
        [](const Words& names) { return show_list(names, "all", [](const auto& name) { return '"' + name + '"'; }); }};
}

Codec<Axis> axis_codec() {
    const Words names(axis_names.begin(), axis_names.end());
    return {{"AXIS", names},
            [names](const Words& words, Axis& axis) {
                axis = static_cast<Axis>(parse_choice((words.back().size() == 1 ? "+" : "") + words.back(), names));
            },
            [](Axis axis) { return std::string(name_of(axis)); }};
}

Codec<double> unit_codec() {
    static constexpr std::array metres = {1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048};
    const Words names = {"m", "dm", "cm", "mm", "in", "ft"};
    return {{"UNIT", names},
            [names](const Words& words, double& unit) {
                const auto named = std::find(names.begin(), names.end(), words.back());
                unit = named != names.end() ? metres.at(named - names.begin())
                                            : whole_word_as<double>(words.back()).value_or(0);
                if (unit <= 0) {
                    expected(join(names, ", ") + ", or the metres in one unit", words.back());
                }
            },
            number_text};
}

Codec<TakeOptions> floor_codec() {
    const Words names = {"auto", "flat", "none"};
    return {{join(names, "|") + "|HEIGHT", names},
            [names](const Words& words, TakeOptions& take) {
                const auto height = whole_word_as<double>(words.back());
                take.floor_height = height.value_or(0);
                take.floor = height ? FloorMode::fixed : static_cast<FloorMode>(parse_choice(words.back(), names));
            },
            [names](const TakeOptions& take) {
                return take.floor == FloorMode::fixed ? number_text(take.floor_height)
                                                      : names.at(static_cast<std::size_t>(take.floor));
            }};
}

Codec<std::vector<LegOverride>> legs_codec() {
    return limbs_codec("leg", "NAME=HIP,KNEE,ANKLE[,TOE]", "NAME=HIP,KNEE,ANKLE or NAME=HIP,KNEE,ANKLE,TOE", 4);
}

Codec<std::vector<LegOverride>> arms_codec() {
    return limbs_codec("arm", "NAME=SHOULDER,ELBOW,WRIST", "NAME=SHOULDER,ELBOW,WRIST", 3);
}

Codec<Words> spine_codec() {
    const auto parse = [](const Words& words, Words& joints) {
        joints = split(join(words, ","), ',');
        if (std::ranges::count(joints, "") > 0) {
            expected("the names of joints, with commas between", join(words, ","));
        }
    };
    return {{.placeholder = "JOINT,...", .repeats = true}, parse, [](const Words& joints) {
                return joints.empty() ? "auto" : join(joints, ",");
            }};
}

Codec<std::vector<GivenSole>> soles_codec() {
    constexpr const char* form = "LINK=X0,X1,Y0,Y1,Z";
    constexpr double furthest = 10;
    const auto parse = [=](const Words& words, std::vector<GivenSole>& soles) {
        soles.clear();
        for (const std::string& word : words) {
            const std::size_t equals = word.rfind('=');
            std::vector<double> numbers;
            for (const std::string& number : split(word.substr(equals + 1), ',')) {
                numbers.push_back(number_from(trimmed(number)).value_or(INFINITY));
            }
            if (equals == std::string::npos || equals == 0 || numbers.size() != 5 ||
                !std::ranges::all_of(numbers, [=](double one) { return std::abs(one) < furthest; })) {
                expected(std::string(form) + ", in metres", word);
            }
            soles.push_back({word.substr(0, equals), {numbers[0], numbers[1]}, {numbers[2], numbers[3]}, numbers[4]});
        }
    };
    const auto show = [](const std::vector<GivenSole>& soles) {
        return show_list(soles, "auto", [](const GivenSole& one) {
            return fmt::format("{}={},{},{},{},{}", one.link, one.x[0], one.x[1], one.y[0], one.y[1], one.z);
        });
    };
    return {{.placeholder = form, .repeats = true}, parse, show};
}

Codec<std::vector<FrameRange>> ranges_codec() {
    const auto parse = [](const Words& words, std::vector<FrameRange>& ranges) {
        ranges.clear();
        std::transform(words.begin(), words.end(), std::back_inserter(ranges), parse_range);
        std::sort(ranges.begin(), ranges.end(), [](auto one, auto other) { return one.start < other.start; });
        const auto overlap =
            std::adjacent_find(ranges.begin(), ranges.end(), [](auto one, auto next) { return one.end > next.start; });
        if (overlap != ranges.end()) {
            throw Error(
                fmt::format("{} overlaps {}; ends are exclusive", show_range(overlap[0]), show_range(overlap[1])));
        }
    };
    return {{.placeholder = "A:B", .repeats = true}, parse, [](const std::vector<FrameRange>& ranges) {
                return show_list(ranges, "all", show_range);
            }};
}

Codec<Exports> exports_codec() {
    return switches_codec<Exports>(
        {"npy", "csv", "curves", "events", "root", "support_events"},
        {&Exports::npy, &Exports::csv, &Exports::curves, &Exports::events, &Exports::root, &Exports::support_events});
}

Codec<RootParts> root_parts_codec() {
    Words names;
    std::vector<bool RootParts::*> members;
    for (const auto& [name, member] : root_part_names) {
        names.emplace_back(name);
        members.push_back(member);
    }
    return switches_codec(names, members);
}

}  // namespace footplant
