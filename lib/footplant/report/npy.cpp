#include "footplant/report/npy.h"

#include "footplant/io/arrays/npy_array.h"
#include "footplant/report/contact_signal.h"

namespace footplant {
namespace {

std::vector<FrameRange> still_ranges(const arrays::NpyArray& array, std::size_t column, const std::string& name) {
    constexpr double still_from = 0.5;
    constexpr double rounding = 0.01;  // Of a model's output, or of a resampled array.
    std::vector<FrameRange> ranges;
    for (int frame = 0; frame < static_cast<int>(array.shape()[0]); ++frame) {
        const double value = array.at(frame * array.shape()[1] + column);
        if (!(value >= -rounding && value <= 1 + rounding)) {
            throw Error(name + ": the value at [" + std::to_string(frame) + ", " + std::to_string(column) +
                        "] is not from 0 to 1; labels are 1 where a point is still and 0 elsewhere");
        }
        if (value < still_from) {
            continue;
        }
        if (ranges.empty() || ranges.back().end != frame) {
            ranges.push_back({frame, frame});
        }
        ++ranges.back().end;
    }
    return ranges;
}

arrays::Shape shape_of_labels(const TakeResult& take) {
    return {static_cast<std::size_t>(take.frames), 2 * take.feet.size()};
}

}  // namespace

std::string contacts_npy(const TakeResult& take) {
    arrays::NpyArray array(shape_of_labels(take));
    std::size_t column = 0;
    for (const FootResult& foot : take.feet) {
        for (const auto* contacts : {&foot.heel, &foot.toe}) {
            const std::vector<float> signal = contact_signal(*contacts, take.frames);
            for (std::size_t frame = 0; frame < signal.size(); ++frame) {
                array.set(frame * array.shape()[1] + column, signal[frame]);
            }
            ++column;
        }
    }
    return array.bytes();
}

std::vector<FootLabels> labels_from_npy(std::string_view bytes, const std::string& name, const TakeResult& take) {
    const arrays::NpyArray array(std::string(bytes), name);
    if (const arrays::Shape wanted = shape_of_labels(take); array.shape() != wanted) {
        throw Error(name + ": the array has shape " + arrays::shape_text(array.shape()) + ", but take \"" + take.name +
                    "\" needs " + arrays::shape_text(wanted) + ": a row per frame, and heel and toe columns per foot");
    }
    std::vector<FootLabels> labels(take.feet.size());
    for (std::size_t foot = 0; foot < labels.size(); ++foot) {
        labels[foot].heel = still_ranges(array, 2 * foot, name);
        labels[foot].toe = still_ranges(array, 2 * foot + 1, name);
    }
    return labels;
}

}  // namespace footplant
