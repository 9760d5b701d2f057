#pragma once

// What happens to folders and clips that are dropped onto the program.

#include <filesystem>
#include <optional>

#include "app/app.h"

namespace footplant::app {

/// The paths among `arguments`, if they follow --drop, or if the desktop started the program with nothing but paths.
[[nodiscard]] std::optional<Words> dropped_paths(const Words& arguments);

/// Cleans them, with previews, into a folder beside the first that is not there yet.
[[nodiscard]] Request request_for_drop(const Words& paths);

}  // namespace footplant::app
