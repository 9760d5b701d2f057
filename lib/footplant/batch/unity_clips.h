#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "footplant/options.h"

namespace footplant::batch {

/// The clips that Unity cuts from the takes of a model.
struct UnityClips {
    std::map<std::string, std::vector<Cut>> cuts;  ///< By the name of their take.
    std::vector<Warning> warnings;
};

/// None if `meta` is empty. Throws Error if it is not what Unity writes.
[[nodiscard]] UnityClips read_unity_clips(const std::filesystem::path& meta, const std::vector<TakeInfo>& takes);

}  // namespace footplant::batch
