#pragma once

// A small BVH, and the ways in which real files differ from it.

#include <string>
#include <string_view>
#include <vector>

namespace footplant::test {

/// Hips, a spine and a left leg with four rotation orders among them, in cm: 18 channels and 5 frames at 30 fps.
/// Its rows are lines 40 to 44.
[[nodiscard]] std::string bvh_sample();

/// A way to write the same motion.
struct BvhForm {
    std::string name;
    std::string (*rewrite)(const std::string& plain);
};

[[nodiscard]] const std::vector<BvhForm>& bvh_forms();

/// `text` with every `old` replaced. Throws if there is none, so that a test cannot pass by changing nothing.
[[nodiscard]] std::string replaced(std::string text, std::string_view old, std::string_view replacement);

}  // namespace footplant::test
