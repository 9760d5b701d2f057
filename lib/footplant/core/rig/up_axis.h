#pragma once

#include <array>
#include <optional>
#include <vector>

#include "footplant/core/rig/limb_pairs.h"

namespace footplant::rig {

/// How low the limbs of one body reach, for each way that might be up.
class Underside {
public:
    Underside(const Survey& survey, const std::vector<LimbPair>& pairs);

    /// The height along `up` of the lowest joint at `pose`.
    [[nodiscard]] double height(Axis up, int pose) const { return heights_[pose][static_cast<std::size_t>(up)]; }

private:
    std::vector<std::array<double, axis_names.size()>> heights_;
};

/// The height along `up` of the lowest point of the two feet.
[[nodiscard]] double foot_height(const Survey& survey, const LimbPair& legs, Axis up, int pose);

/// The axis along which the rest pose stands on `legs`. Nothing if it is a heap, or stands along none.
[[nodiscard]] std::optional<Axis> rest_up(const Survey& survey, const LimbPair& legs, const Underside& underside);

/// What speaks for one axis being up. Each part is from 0 to 1.
struct UpEvidence {
    Axis axis = Axis::plus_y;
    double stands = 0;         ///< The legs hang along it, and the feet are the lowest part of the body.
    double floor_at_zero = 0;  ///< The lowest part of the body is at height zero.
    double level = 0;          ///< The lowest part of the body keeps its height.
    double travels = 0;        ///< The body goes far along it, which speaks against it.
    bool rests = false;        ///< The rest pose stands along it.
    bool declared = false;

    [[nodiscard]] double weight() const;
};

using UpEvidences = std::array<UpEvidence, axis_names.size()>;

/// The evidence for each axis, in the order of Axis, if `legs` are the legs.
[[nodiscard]] UpEvidences weigh_axes(const Survey& survey, const LimbPair& legs, const Underside& underside);

/// Whether the pair ends far out to both sides.
[[nodiscard]] bool sprawls(const Survey& survey, const LimbPair& pair, int pose);

/// Whether it does, with its knees over its hips and its ends under them, as a spider's legs are.
[[nodiscard]] bool hangs_from_knees(const Survey& survey, const LimbPair& pair, Axis up, int pose);

}  // namespace footplant::rig
