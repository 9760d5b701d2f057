#pragma once

#include "footplant/io/document.h"
#include "footplant/options.h"
#include "footplant/result.h"

namespace footplant {

/// Finds the legs, the ground and the contacts of every take, and measures them. The result has no `after`.
/// Throws NothingToClean for a file with no animation or no legs, and Error for settings that do not fit the file.
[[nodiscard]] Result annotate(const Document& document, const Options& options = {});

/// As `annotate`, then takes the sliding out of `document`, in memory. Write it with `save_document`.
/// If it throws for a batch of arrays, earlier samples may have been cleaned.
[[nodiscard]] Result clean(Document& document, const Options& options = {});

}  // namespace footplant
