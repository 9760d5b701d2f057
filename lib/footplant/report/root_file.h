#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "footplant/result.h"

namespace footplant {

inline constexpr std::string_view root_suffix = ".root.json";

/// The path of the root in each take, for a result that was made with Options::finds_root_motion. `takes` are those of
/// the document, and `digest` is that of the clip which it goes with.
///
/// A motion that was taken out of a clip is no longer in it. So where `earlier`, the file beside the input, has such
/// a take and names `input_digest`, that entry is kept.
[[nodiscard]] std::string root_json(const Result& result, const std::vector<TakeInfo>& takes, const std::string& digest,
                                    std::string_view earlier, const std::string& input_digest);

}  // namespace footplant
