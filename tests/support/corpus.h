#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace footplant::test {

/// The folder of real clips that FOOTPLANT_CLIPS names, or an empty path if the variable is not set.
/// Throws if it is set and there is no such folder: a missing corpus is a failure, not a skip.
[[nodiscard]] std::filesystem::path corpus_folder();

/// The same folder. Without one it ends the program with the code that CTest reports as a skip, which Catch2 2 has no
/// macro for. So tag the test "[.corpus]": those run apart from the rest.
[[nodiscard]] std::filesystem::path corpus_or_skip();

/// The real clips with `extension` (".bvh"), sorted: those of the corpus, or without one the CMU captures that come
/// with Assimp's test models.
[[nodiscard]] std::vector<std::filesystem::path> real_clips(std::string_view extension);

}  // namespace footplant::test
