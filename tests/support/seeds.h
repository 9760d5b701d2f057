#pragma once

#include <string>
#include <vector>

namespace footplant::test {

/// A small sound file of our own making, for fuzzing and mutation to start from.
struct Seed {
    std::string target;  ///< The fuzz target that it is for.
    std::string file_name;
    std::string bytes;
};

[[nodiscard]] std::vector<Seed> seeds();

}  // namespace footplant::test
