#pragma once

#include "footplant/core/analysis/take.h"
#include "footplant/core/verify/limits.h"

namespace footplant {

/// Holds one segment of a take to the limits that its settings and its kind of motion leave in force.
class LimitChecker {
public:
    LimitChecker(const Take& take, const SegmentAnalysis& segment);

    /// What the solver is to keep within, so that it breaks none of them.
    [[nodiscard]] Bounds bounds() const;
    /// Where the segment breaks one once `edits` are written.
    [[nodiscard]] std::vector<Violation> violations(const std::vector<TrackEdit>& edits) const;

private:
    [[nodiscard]] std::vector<Violation> violations_of(const BodyModel& model, const SharedBody& input,
                                                       const std::vector<TrackEdit>& edits, const Limits& limits) const;

    const Take& take_;
    const SegmentAnalysis& segment_;
    double size_;  ///< Of the legs, as a share of the reference body's.
    Limits limits_;
};

}  // namespace footplant
