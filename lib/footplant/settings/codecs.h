#pragma once

// How each kind of value is read from words, and shown again.

#include <algorithm>
#include <array>

#include "footplant/settings/settings.h"

namespace footplant {

template <typename Value>
struct Codec {
    Syntax syntax;
    /// Throws Error if the words do not fit.
    std::function<void(const Words&, Value&)> parse;
    std::function<std::string(const Value&)> show;
};

[[nodiscard]] Words split(std::string_view text, char separator);
[[nodiscard]] std::string join(const Words& words, std::string_view separator);

/// The one of `known` that `word` may be a slip for, as "; did you mean ...?". Empty if none is near.
[[nodiscard]] std::string suggestion(std::string_view word, const Words& known);

/// The position of `word` among `choices`. Throws Error, listing them, if it is not there.
[[nodiscard]] std::size_t parse_choice(const std::string& word, const Words& choices);
/// Throws Error unless the whole of `word` is a whole number of at least `least`.
[[nodiscard]] int parse_count(std::string_view word, int least);

/// For an enumeration whose values are in the order of `names`.
template <typename Enum>
[[nodiscard]] Codec<Enum> choice_codec(const Words& names) {
    return {{join(names, "|"), names},
            [names](const Words& words, Enum& value) { value = static_cast<Enum>(parse_choice(words.back(), names)); },
            [names](const Enum& value) { return names.at(static_cast<std::size_t>(value)); }};
}

/// Adds the word `auto` for no value.
template <typename Value>
[[nodiscard]] Codec<std::optional<Value>> or_auto(const Codec<Value>& codec) {
    return {codec.syntax,
            [codec](const Words& words, std::optional<Value>& value) {
                value.reset();
                if (words.back() != "auto") {
                    codec.parse(words, value.emplace());
                }
            },
            [codec](const std::optional<Value>& value) { return value ? codec.show(*value) : "auto"; }};
}

enum class NumberRange { positive, not_negative, fraction };

[[nodiscard]] Codec<double> number_codec(const std::string& placeholder, NumberRange bounds);
[[nodiscard]] Codec<int> count_codec();
[[nodiscard]] Codec<bool> yes_no_codec();
[[nodiscard]] Codec<std::string> path_codec();
[[nodiscard]] Codec<std::filesystem::path> file_codec();
[[nodiscard]] Codec<std::string> layout_codec();
[[nodiscard]] Codec<std::vector<int>> parents_codec();
[[nodiscard]] Codec<Words> names_codec();
[[nodiscard]] Codec<Axis> axis_codec();
/// Metres per file unit, as a number or the name of a unit.
[[nodiscard]] Codec<double> unit_codec();
/// Sets `floor` and `floor_height`.
[[nodiscard]] Codec<TakeOptions> floor_codec();
[[nodiscard]] Codec<std::vector<LegOverride>> legs_codec();
[[nodiscard]] Codec<std::vector<LegOverride>> arms_codec();
[[nodiscard]] Codec<Words> spine_codec();
[[nodiscard]] Codec<std::vector<GivenSole>> soles_codec();
[[nodiscard]] Codec<std::vector<FrameRange>> ranges_codec();
[[nodiscard]] Codec<Exports> exports_codec();
[[nodiscard]] Codec<RootParts> root_parts_codec();

}  // namespace footplant
