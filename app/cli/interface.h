#pragma once

// The commands and their flags as data, from which the parser, the man page and the completions are all made.

#include <functional>
#include <string>
#include <vector>

#include "app/app.h"

namespace footplant::app {

struct Flag {
    std::string name;    ///< Without its dashes.
    std::string letter;  ///< Its short form, if it has one.
    std::string help;    ///< With the default, where there is one.
    std::string heading;
    Syntax syntax;
    /// Throws Error if the words do not fit.
    std::function<void(const Words&, Request&)> apply;
};

struct Example {
    std::string line;
    std::string purpose;
};

struct CommandInfo {
    Command command;
    std::string name;
    std::string help;
    std::vector<Example> examples;
    std::vector<Flag> flags;
};

inline constexpr std::string_view program_summary = "Removes foot sliding from BVH, FBX and glTF animation";
inline constexpr std::string_view input_help = "Clips, or folders to search for them at any depth";
inline constexpr std::string_view exit_code_help =
    "0 done, perhaps with warnings; 1 a clip is over budget (check only);\n"
    "2 bad usage, no input, or a file could not be read or written (the other files are still done).";

[[nodiscard]] std::vector<CommandInfo> all_commands();

}  // namespace footplant::app
