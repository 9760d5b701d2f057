#include "support/outcome.h"

#include <algorithm>
#include <cmath>

#include "footplant/core/motion/kinematics.h"
#include "footplant/core/motion/signal.h"
#include "footplant/pipeline.h"
#include "support/documents.h"

namespace footplant::test {
namespace {

std::string joint_name(int foot, const char* part) {
    return (foot == 0 ? "Left" : "Right") + std::string(part);
}

double mean_speed(const Gait& gait, const char* part, std::vector<FrameRange> FootLabels::*labels, const Vec3& ground) {
    double sum = 0;
    int edges = 0;
    for (int foot = 0; foot < 2; ++foot) {
        const std::vector<Vec3> path = gait.path(joint_name(foot, part));
        for (const FrameRange range : gait.truth[foot].*labels) {
            for (int frame = range.start + 1; frame < range.end; ++frame, ++edges) {
                sum += ((path[frame] - path[frame - 1]) * gait.fps - ground).norm();
            }
        }
    }
    return sum / edges;
}

}  // namespace

bool Outcome::warns(std::string_view code) const {
    return std::any_of(take.warnings.begin(), take.warnings.end(),
                       [&](const Warning& one) { return one.code == code; });
}

Outcome clean_gait(const Gait& gait, const TakeOptions& options, const FileForm& form) {
    const std::string text = bvh_text(gait, form);
    const auto document = parse_document(text, "gait.bvh");
    Outcome outcome{gait, clean(*document, {.reader = Reader::native, .take = options}).takes.at(0)};
    const std::string written = bytes_of(*document);
    outcome.same_bytes = written == text;

    const auto reread = parse_document(written, "gait.bvh");
    const Clip clip = whole_take(*reread);
    const int added = reread->skeleton().size() - gait.skeleton.size();
    const std::vector<Vec3> hips = world_path(reread->skeleton(), clip, added);
    const Quat back = form.rotation().conjugate();
    for (int frame = 0; frame < gait.frames(); ++frame) {
        outcome.gait.clip.tracks[0].translation.values[frame] = back * hips[frame] / form.units_per_metre;
        for (int joint = 0; joint < gait.skeleton.size(); ++joint) {
            const Quat above = joint == 0 && added > 0 ? clip.tracks[0].rotation[frame] : Quat(Quat::Identity());
            outcome.gait.clip.tracks[joint].rotation.values[frame] =
                back * above * clip.tracks[joint + added].rotation[frame] * form.rotation();
        }
    }
    return outcome;
}

double slide(const Gait& gait, const Vec3& ground) {
    return mean_speed(gait, "ToeBase", &FootLabels::toe, ground);
}

double heel_slide(const Gait& gait) {
    return mean_speed(gait, "Foot", &FootLabels::heel, Vec3::Zero());
}

double greatest_move(const Gait& gait, const Gait& other, std::string_view joint) {
    const std::vector<Vec3> first = gait.path(joint);
    const std::vector<Vec3> second = other.path(joint);
    double greatest = 0;
    for (std::size_t frame = 0; frame < std::min(first.size(), second.size()); ++frame) {
        greatest = std::max(greatest, (first[frame] - second[frame]).norm());
    }
    return greatest;
}

double greatest_move(const Gait& gait, const Gait& other) {
    double greatest = greatest_move(gait, other, "Hips");
    for (int foot = 0; foot < 2; ++foot) {
        for (const char* part : {"Leg", "Foot", "ToeBase"}) {
            greatest = std::max(greatest, greatest_move(gait, other, joint_name(foot, part)));
        }
    }
    return greatest;
}

std::vector<double> knee_angles(const Gait& gait, int foot) {
    std::vector<double> angles;
    for (const Quat& rotation : gait.clip.tracks[joint_named(gait.skeleton, joint_name(foot, "Leg"))].rotation.values) {
        const Vec3 shin = rotation * -Vec3::UnitY();
        angles.push_back(degrees(std::atan2(-shin.z(), -shin.y())));
    }
    return angles;
}

double knee_pop(const Gait& gait) {
    double greatest = 0;
    for (int foot = 0; foot < 2; ++foot) {
        const std::vector<double> angles = knee_angles(gait, foot);
        const std::size_t apart = sparse_stride(1 / gait.fps);
        for (std::size_t i = 2 * apart; i < angles.size(); ++i) {
            const double change = angles[i] - 2 * angles[i - apart] + angles[i - 2 * apart];
            greatest = std::max(greatest, std::abs(change) * square(gait.fps / static_cast<double>(apart)));
        }
    }
    return greatest;
}

std::vector<double> planted_heights(const Gait& gait) {
    std::vector<double> heights;
    for (int foot = 0; foot < 2; ++foot) {
        const std::vector<Vec3> path = gait.path(joint_name(foot, "ToeBase"));
        for (const FrameRange range : gait.truth[foot].toe) {
            for (int frame = range.start; frame < range.end; ++frame) {
                heights.push_back(path[frame].y());
            }
        }
    }
    std::sort(heights.begin(), heights.end());
    return heights;
}

int label_error(const Outcome& outcome) {
    constexpr int very_many = 1000;
    const int frames = outcome.gait.frames();
    const auto is_cut_short = [&](FrameRange range, int size) {
        return range.size() <= size && (range.start == 0 || range.end == frames);
    };
    int error = 0;
    for (int foot = 0; foot < 2; ++foot) {
        std::vector<FrameRange> truth = outcome.gait.truth[foot].toe;
        std::vector<FrameRange> found(outcome.take.feet[foot].toe.begin(), outcome.take.feet[foot].toe.end());
        if (truth.size() != found.size()) {
            std::erase_if(truth, [&](FrameRange range) { return is_cut_short(range, 1); });
            std::erase_if(found, [&](FrameRange range) { return is_cut_short(range, 1); });
        }
        if (truth.size() != found.size()) {
            return very_many;
        }
        for (std::size_t i = 0; i < truth.size(); ++i) {
            error = std::max({error, std::abs(truth[i].start - found[i].start), std::abs(truth[i].end - found[i].end)});
        }
    }
    return error;
}

}  // namespace footplant::test
