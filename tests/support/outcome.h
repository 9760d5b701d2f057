#pragma once

// Cleans generated motion as a user would, through a file, and scores it on the true contacts rather than our own.

#include <cmath>

#include "support/gait.h"

namespace footplant::test {

struct Outcome {
    Gait gait;        ///< As written, back in the space and the skeleton of the input, with its truth.
    TakeResult take;  ///< In the file's units and axes.
    bool same_bytes = false;

    [[nodiscard]] bool warns(std::string_view code) const;
};

[[nodiscard]] Outcome clean_gait(const Gait& gait, const TakeOptions& options = {}, const FileForm& form = {});

/// Whether `after` is at most `bound`, or neither could be measured.
[[nodiscard]] inline bool is_within(double after, double bound) {
    return after <= bound || (std::isnan(after) && std::isnan(bound));
}

/// The mean speed of truly planted toes, in three dimensions, over a ground that moves at `ground`.
[[nodiscard]] double slide(const Gait& gait, const Vec3& ground = Vec3::Zero());
[[nodiscard]] double heel_slide(const Gait& gait);
/// The furthest that the pelvis or any leg joint is from where `other` has it.
[[nodiscard]] double greatest_move(const Gait& gait, const Gait& other);
[[nodiscard]] double greatest_move(const Gait& gait, const Gait& other, std::string_view joint);
/// The angle of a knee at every frame, in degrees, negative if it is bent backward.
[[nodiscard]] std::vector<double> knee_angles(const Gait& gait, int foot);
/// The greatest angular acceleration of a knee, in degrees per second squared, as seen at about 30 fps.
[[nodiscard]] double knee_pop(const Gait& gait);
/// The heights of all truly planted toes, ascending.
[[nodiscard]] std::vector<double> planted_heights(const Gait& gait);
/// The furthest, in frames, that an end of a toe contact is from the truth; very many if their numbers differ.
/// A true contact that the clip's edge cuts to a single frame need not be found.
[[nodiscard]] int label_error(const Outcome& outcome);

}  // namespace footplant::test
