#pragma once

// Checks that hold for a document of any format.

#include <filesystem>
#include <string>
#include <vector>

#include "footplant/core/motion/edits.h"
#include "footplant/io/document.h"

namespace footplant::test {

[[nodiscard]] std::vector<int> all_joints(const Skeleton& skeleton);

/// The first joint with this name. Throws if there is none.
[[nodiscard]] int joint_named(const Skeleton& skeleton, std::string_view name);

/// Every joint at every frame, with none of them essential.
[[nodiscard]] Clip whole_take(const Document& document, int take = 0);

/// The file itself, as it would be saved.
[[nodiscard]] std::string bytes_of(const Document& document);

/// The greatest distance between the world positions of `joints` in two clips. Infinite if their lengths differ.
[[nodiscard]] double greatest_distance(const Skeleton& skeleton, const Clip& first, const Clip& second,
                                       const std::vector<int>& joints);

/// A smooth turn of each of `joints`, and a shift of the first by up to `shift`. Frame 0 is left as it is.
[[nodiscard]] TakeEdits wobble(const Document& document, int take, const std::vector<int>& joints, double shift);

/// Does with `bytes` all that the product does with a file: parses, reads with both readers, edits, writes and parses
/// again. Returns false if they are refused with a message that names the file. Any other failure, and any broken
/// promise of Document's, is thrown as something other than footplant::Error.
bool exercise_document(const std::string& bytes, const std::filesystem::path& path, const ArrayOptions& options = {});

}  // namespace footplant::test
