#include "footplant/report/label_arrays.h"

#include "footplant/report/contact_signal.h"

namespace footplant {
namespace {

std::vector<FrameRange> still_ranges(const arrays::NdArray& array, std::size_t column) {
    constexpr double still_from = 0.5;
    constexpr double rounding = 0.01;  // Of a model's output, or of a resampled array.
    std::vector<FrameRange> ranges;
    for (int frame = 0; frame < static_cast<int>(array.shape()[0]); ++frame) {
        const double value = array.at(frame * array.shape()[1] + column);
        if (!(value >= -rounding && value <= 1 + rounding)) {
            throw Error(array.name() + ": the value at [" + std::to_string(frame) + ", " + std::to_string(column) +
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

}  // namespace

std::vector<float> contact_rows(const TakeResult& take) {
    const std::size_t columns = 2 * take.feet.size();
    std::vector<float> rows(take.frames * columns);
    for (std::size_t column = 0; column < columns; ++column) {
        const FootResult& foot = take.feet[column / 2];
        const std::vector<float> signal = contact_signal(column % 2 == 0 ? foot.heel : foot.toe, take.frames);
        for (std::size_t frame = 0; frame < signal.size(); ++frame) {
            rows[frame * columns + column] = signal[frame];
        }
    }
    return rows;
}

std::vector<FootLabels> labels_from_array(const arrays::NdArray& array, const TakeResult& take) {
    if (const arrays::Shape wanted{static_cast<std::size_t>(take.frames), 2 * take.feet.size()};
        array.shape() != wanted) {
        throw Error(array.name() + ": the array has shape " + arrays::shape_text(array.shape()) + ", but take \"" +
                    take.name + "\" needs " + arrays::shape_text(wanted) +
                    ": a row per frame, and heel and toe columns per foot; if it was made for other legs, use its "
                    "report as the labels, or name those legs with --leg");
    }
    std::vector<FootLabels> labels(take.feet.size());
    for (std::size_t foot = 0; foot < labels.size(); ++foot) {
        labels[foot].heel = still_ranges(array, 2 * foot);
        labels[foot].toe = still_ranges(array, 2 * foot + 1);
    }
    return labels;
}

}  // namespace footplant
