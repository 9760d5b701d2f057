#include "footplant/io/reading.h"

#include <cmath>

#include "footplant/core/motion/signal.h"

namespace footplant {

std::vector<Influence> influence_on(const Skeleton& skeleton, const std::vector<int>& essential) {
    std::vector<Influence> influence(skeleton.joints.size());
    for (const int joint : skeleton.with_ancestors(essential)) {
        influence[joint].by_translation = true;
        if (skeleton[joint].parent != no_joint) {
            influence[skeleton[joint].parent].by_rotation = true;
        }
    }
    return influence;
}

std::vector<int> frames_of(const ClipRequest& request, const TakeInfo& take) {
    return request.frames.empty() ? tabulate<int>(take.frames, std::identity()) : request.frames;
}

double usual_rate(double fps, double tolerance) {
    constexpr double ntsc = 1000.0 / 1001;
    for (const double usual : {std::round(fps), 24 * ntsc, 30 * ntsc, 60 * ntsc, 120 * ntsc}) {
        if (std::abs(fps - usual) <= tolerance * fps) {
            return usual;
        }
    }
    return fps;
}

}  // namespace footplant
