#pragma once

#include <string>
#include <variant>

#include "app/app.h"

namespace footplant::app {

/// The work that the command line asks for, or the text that answers it: help, the version, the man page or a
/// completion script. Throws Error for bad usage.
[[nodiscard]] std::variant<Request, std::string> parse_command_line(const Words& arguments);

}  // namespace footplant::app
