#include "footplant/preview/series.h"

namespace footplant::preview {
namespace {

template <typename ValueAt>
Series rounded_series(int frames, double step, ValueAt value_at) {
    return tabulate<std::int64_t>(frames, [&](int frame) { return in_steps(value_at(frame), step); });
}

/// Along the ground and toward the next frame, as slide is measured.
Series speeds_along(const Path& path, double dt) {
    return rounded_series(count(path), speed_step, [&](int frame) {
        const int interval = std::min(frame, count(path) - 2);
        return interval < 0 ? 0 : ground_speed(path, interval, dt);
    });
}

void add_version(const Scene& scene, const Version& version, std::vector<Series>& all) {
    const int frames = count(version.marks.front());
    for (int mark = 0; mark < count(version.marks); ++mark) {
        const int from = scene.figure.marks[mark].from;
        for (int axis = 0; axis < 3; ++axis) {
            all.push_back(rounded_series(frames, length_step * scene.size, [&](int frame) {
                return version.marks[mark][frame][axis] - (from < 0 ? 0 : version.marks[from][frame][axis]);
            }));
        }
    }
    for (int leg = 0; leg < count(version.knees); ++leg) {
        all.push_back(speeds_along(version.marks[scene.figure.feet[leg].heel], scene.dt));
        all.push_back(speeds_along(version.marks[scene.figure.feet[leg].toe], scene.dt));
        all.push_back(rounded_series(frames, bend_step, [&](int frame) { return degrees(version.knees[leg][frame]); }));
    }
    for (const SupportMarks& support : scene.figure.supports) {
        all.push_back(speeds_along(version.marks[support.point], scene.dt));
    }
}

void add_ground(const Scene& scene, std::vector<Series>& all) {
    const std::vector<GroundTransform>& ground = scene.ground;
    for (const int axis : {0, 2}) {
        all.push_back(rounded_series(count(ground), length_step * scene.size,
                                     [&](int frame) { return ground[frame].shift[axis]; }));
    }
    all.push_back(rounded_series(count(ground), turn_step,
                                 [&](int frame) { return std::atan2(ground[frame].sine, ground[frame].cosine); }));
}

}  // namespace

std::vector<Series> series_of(const Scene& scene) {
    std::vector<Series> all;
    add_version(scene, scene.before, all);
    if (scene.after) {
        const int half = count(all);
        add_version(scene, *scene.after, all);
        for (int i = 0; i < half; ++i) {
            Series& after = all[half + i];
            std::transform(after.begin(), after.end(), all[i].begin(), after.begin(), std::minus());
        }
    }
    if (!scene.ground.empty()) {
        add_ground(scene, all);
    }
    return all;
}

}  // namespace footplant::preview
