#include "footplant/preview/thumbnail.h"

#include "footplant/preview/packing.h"

namespace footplant::preview {
namespace {

constexpr int most_footprints = 6;
constexpr int points_per_footprint = 4;
constexpr double thumbnail_margin = 18;
/// In metres of the reference body, so that a shuffle is not blown up into a slide.
constexpr double narrowest_thumbnail = 1.5;

struct Stand {
    FrameRange frames;
    int toe = 0;  ///< Its mark.
};

std::vector<Stand> stands_to_show(const Scene& scene, const TakeResult& take) {
    std::vector<Stand> stands;
    for (int leg = 0; leg < count(take.feet); ++leg) {
        for (const Contact& contact : take.feet[leg].toe) {
            stands.push_back({{contact.start, contact.end}, scene.figure.feet[leg].toe});
        }
    }
    const int worst = take.before.worst_slide ? take.before.worst_slide->frames.start : 0;
    std::ranges::stable_sort(stands, [&](const Stand& one, const Stand& other) {
        return std::abs(one.frames.start - worst) < std::abs(other.frames.start - worst);
    });
    stands.resize(std::min(count(stands), most_footprints));
    std::ranges::stable_sort(
        stands, [](const Stand& one, const Stand& other) { return one.frames.start < other.frames.start; });
    return stands;
}

}  // namespace

std::vector<Footprint> thumbnail_of(const Scene& scene, const TakeResult& take) {
    Path points;
    for (const auto& [frames, toe] : stands_to_show(scene, take)) {
        for (const Version* version : {&scene.before, scene.after ? &*scene.after : &scene.before}) {
            points.push_back(horizontal(version->marks[toe][frames.start]));
            points.push_back(horizontal(version->marks[toe][frames.end - 1]));
        }
    }
    if (points.empty()) {
        return {};
    }
    const Vec3 along = unit_or(points.back() - points.front(), Vec3::UnitX());
    Eigen::AlignedBox3d box;
    for (Vec3& point : points) {
        point = GroundTransform{along.x(), along.z()}.turned(point);
        box.extend(point);
    }
    const auto [width, height] = thumbnail_size;
    const double metres_per_unit =
        std::max(std::max(box.sizes().x(), narrowest_thumbnail * scene.size) / (width - 2 * thumbnail_margin),
                 box.sizes().z() / (height - 2 * thumbnail_margin));
    std::vector<Footprint> prints(points.size() / points_per_footprint);
    for (int i = 0; i < count(points); ++i) {
        const Vec3 offset = points[i] - box.center();
        Footprint& print = prints[i / points_per_footprint];
        const int at = 2 * (i % points_per_footprint);
        print[at] = width / 2 + static_cast<int>(in_steps(offset.x(), metres_per_unit));
        print[at + 1] = height / 2 + static_cast<int>(in_steps(offset.z(), metres_per_unit));
    }
    return prints;
}

}  // namespace footplant::preview
