#pragma once

#include <string>
#include <vector>

#include "footplant/core/rig/limb_pairs.h"
#include "footplant/core/rig/rig.h"

namespace footplant::rig {

/// The legs of one character, each with its name.
struct NamedLegs {
    std::vector<Limb> limbs;
    std::vector<std::string> names;
};

/// What comes before "left" or "right" in the names of a pair of legs, which are counted from the front.
[[nodiscard]] std::string row_name(std::size_t row, std::size_t rows);

/// Orders legs left before right and front before hind, and names them. Adds to `reasons` how the sides were told.
[[nodiscard]] NamedLegs name_legs(const Survey& survey, std::vector<LimbPair> pairs, Axis up,
                                  std::vector<std::string>& reasons);

/// Left before right: by their names, or else each on the side of its leg. The first of `legs` is a left one.
[[nodiscard]] std::vector<Arm> name_arms(const Survey& survey, LimbPair pair, const std::vector<Limb>& legs);

}  // namespace footplant::rig
