#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace footplant::test {

/// The folder of real clips that FOOTPLANT_CLIPS names, or an empty path if the variable is not set.
/// Throws if it is set and there is no such folder: a missing corpus is a failure, not a skip.
[[nodiscard]] std::filesystem::path corpus_folder();

/// The real clips with `extension` (".bvh"), sorted: those of the corpus, or without one the CMU captures that come
/// with Assimp's test models.
[[nodiscard]] std::vector<std::filesystem::path> real_clips(std::string_view extension);

}  // namespace footplant::test
