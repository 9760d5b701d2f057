#pragma once

#include "app/cli/interface.h"

namespace footplant::app {

/// "man", and the shells that have a completion script.
[[nodiscard]] Words manual_kinds();

/// The man page, or a shell's completion script. Throws Error if `kind` is not one of `manual_kinds`.
[[nodiscard]] std::string manual(const std::string& kind, const std::vector<CommandInfo>& commands);

}  // namespace footplant::app
