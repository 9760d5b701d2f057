#pragma once

#include <array>
#include <string_view>

#include "footplant/result.h"

namespace footplant {

inline constexpr std::array<std::string_view, 3> reader_names = {"auto", "assimp", "native"};
inline constexpr std::array<std::string_view, 4> motion_names = {"travelling", "in_place", "stationary", "airborne"};
inline constexpr std::array<std::string_view, 3> outcome_names = {"cleaned", "partly", "left"};

[[nodiscard]] constexpr std::string_view name_of(TakeOutcome outcome) {
    return outcome_names.at(static_cast<std::size_t>(outcome));
}

[[nodiscard]] constexpr std::string_view name_of(Reader reader) {
    return reader_names.at(static_cast<std::size_t>(reader));
}

[[nodiscard]] constexpr std::string_view name_of(Motion motion) {
    return motion_names.at(static_cast<std::size_t>(motion));
}

inline constexpr std::string_view report_schema = "footplant.contacts/1";
/// What follows a clip's name in the name of its report.
inline constexpr std::string_view report_suffix = ".contacts.json";
/// What follows it in the name of the corrections that were saved from its page, before ".json".
inline constexpr std::string_view corrections_mark = ".corrections";

}  // namespace footplant
