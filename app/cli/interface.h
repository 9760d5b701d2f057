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
    std::string help;    ///< A summary with the default, then a line for each choice, if they need explaining.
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

inline constexpr std::string_view program_summary =
    "Removes foot sliding from animation: FBX, BVH, glTF, NumPy arrays and robot trajectories";
inline constexpr std::string_view input_help = "Animation files, or folders to search recursively";
inline constexpr std::string_view exit_code_help =
    "0  Success, possibly with warnings\n"
    "1  A clip is over budget (check only)\n"
    "2  Bad usage, no input, or a file could not be read or written (other files are still processed)";

[[nodiscard]] std::vector<CommandInfo> all_commands();

}  // namespace footplant::app
