#pragma once

#include <string>
#include <vector>

#include "footplant/core/analysis/floor.h"
#include "footplant/core/motion/clip.h"
#include "footplant/core/rig/rig.h"
#include "footplant/core/verify/unlabelled.h"

namespace footplant {

/// The speed of a part over still ground, in the intervals in which it `rests`.
[[nodiscard]] WeightedSamples rest_slide(const Body& body, BodyPart part, const Plants& rests);

/// Adds up the measures of a take, segment by segment.
class MeasureAccumulator {
public:
    explicit MeasureAccumulator(const Character& character) : character_(character) {}

    /// Adds slide, penetration and pop. `body` is over still ground, and begins at frame `start` of the take and at
    /// frame `floor_start` of `floor`.
    void add(const Body& body, const Contacts& contacts, const Floor& floor, int start, int floor_start);
    /// Adds the measures that use no labels. A body that is not `on_ground` has nothing to slide on.
    void add_unlabelled(const Body& body, const Flags& on_feet, int start, bool on_ground);
    /// Adds the slide of the parts that rest.
    void add_rests(const Body& body, const Rests& rests);
    /// Adds how far a robot's lowest sole is from the height of the `floor`, in the frames in which it `is_on_feet`.
    void add_floor_gap(const Body& body, const Flags& is_on_feet, double floor, int start);
    /// Adds how far the hinges of a robot's legs pass their limits.
    void add_past_limits(const Skeleton& skeleton, const Clip& clip, FrameRange frames);

    /// Adds how far the hips, knees and ankles of `after` are turned from those of `before`.
    void add_pose_change(const Clip& before, const Clip& after, FrameRange frames);

    [[nodiscard]] Measures measures() const;

private:
    struct Mean {
        double sum = 0;
        double samples = 0;

        void add(const WeightedSamples& terms) {
            sum += terms.mean() * terms.weight();
            samples += terms.weight();
        }
        [[nodiscard]] double value() const { return samples > 0 ? sum / samples : not_measured; }
    };

    void add_slide(const Body& body, const FootContacts& foot, int leg, int start);
    /// Notes the peak of `values` in `worst` if it is higher than what that holds.
    void keep_worst(std::optional<Worst>& worst, const Signal& values, int leg, int start) const;

    const Character& character_;
    Mean toe_speed_;
    Mean heel_speed_;
    Mean hand_speed_;
    Mean rest_speed_;
    Mean squared_turn_;
    Mean support_;
    Mean skate_;
    Mean jerk_;
    Mean floor_gap_;
    bool has_floor_ = false;
    bool has_pops_ = false;
    Measures worst_;
};

}  // namespace footplant
