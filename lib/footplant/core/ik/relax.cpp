#include "footplant/core/ik/article.h"

namespace footplant {
namespace {

class Relaxation {
public:
    Relaxation(const Body& body, const SegmentAnalysis& segment, const RelaxOptions& options)
        : body_(body),
          floor_(segment.floor),
          keeps_path_(segment.pinned.keeps_path),
          options_(options),
          pelvis_(body.pelvis) {
        for (const LegPath& leg : body.legs) {
            toes_.push_back(leg.toe);
            distances_.push_back(tabulate<double>(
                body.frames(), [&](int frame) { return (leg.toe[frame] - body.pelvis[frame]).norm(); }));
        }
    }

    void sweep(const std::vector<Signal>& weights) {
        for (int frame = 0; frame < body_.frames(); ++frame) {
            for (int leg = 0; leg < count(toes_); ++leg) {
                if (frame > 0) {
                    relax_toe(leg, frame, std::min(weights[leg][frame - 1], weights[leg][frame]));
                    follow_input(pelvis_, body_.pelvis, frame, options_.soft_factor);
                }
                keep_distance(leg, frame);
            }
            if (keeps_path_) {
                pelvis_[frame] += horizontal(body_.pelvis[frame] - pelvis_[frame]);
            }
        }
    }

    [[nodiscard]] Targets targets() const {
        Targets targets = no_change(body_);
        for (int frame = 0; frame < body_.frames(); ++frame) {
            targets.pelvis[frame] = pelvis_[frame] - body_.pelvis[frame];
            for (int leg = 0; leg < count(toes_); ++leg) {
                targets.legs[leg].toe[frame] = toes_[leg][frame] - body_.legs[leg].toe[frame];
                targets.legs[leg].heel[frame] = targets.legs[leg].toe[frame];
            }
        }
        return targets;
    }

private:
    /// Moves a particle and the one before it toward the step that the input takes between them.
    static void follow_input(Path& particles, const Path& input, int frame, double factor) {
        const Vec3 excess = factor * (particles[frame] - particles[frame - 1] - (input[frame] - input[frame - 1]));
        particles[frame - 1] += excess;
        particles[frame] -= excess;
    }

    void relax_toe(int leg, int frame, double planted) {
        Path& toe = toes_[leg];
        if (planted > 0) {
            Vec3 lock = (toe[frame - 1] + toe[frame]) / 2;
            for (const int i : {frame - 1, frame}) {
                lock.y() = floor_.leaves_heights ? body_.legs[leg].toe[i].y() : floor_.legs[leg].stand[frame];
                toe[i] += planted * options_.hard_factor * (lock - toe[i]);
            }
        }
        if (planted < 1) {
            const double factor = (1 - planted) * options_.soft_factor;
            follow_input(toe, body_.legs[leg].toe, frame, factor);
            for (const int i : {frame - 1, frame}) {
                toe[i].y() +=
                    floor_.leaves_heights ? 0 : factor * std::max(floor_.legs[leg].stand[i] - toe[i].y(), 0.0);
            }
        }
    }

    void keep_distance(int leg, int frame) {
        const Vec3 span = toes_[leg][frame] - pelvis_[frame];
        const Vec3 excess = options_.soft_factor * (span - distances_[leg][frame] * unit_or(span, Vec3::Zero()));
        pelvis_[frame] += excess;
        toes_[leg][frame] -= excess;
    }

    const Body& body_;
    const Floor& floor_;
    bool keeps_path_;
    RelaxOptions options_;
    Path pelvis_;
    std::vector<Path> toes_;
    std::vector<Signal> distances_;
};

}  // namespace

Targets relax_targets(const Body& body, const SegmentAnalysis& segment, const std::vector<Signal>& weights,
                      const RelaxOptions& options, const Spread& spread) {
    constexpr int sweeps_between_stops = 100;
    Relaxation relaxation(body, segment, options);
    for (int sweep = 0; sweep < options.sweeps; ++sweep) {
        if (sweep % sweeps_between_stops == 0) {
            allow_stop(spread);
        }
        relaxation.sweep(weights);
    }
    return relaxation.targets();
}

}  // namespace footplant
