#include "footplant/io/arrays/layout.h"

#include <algorithm>
#include <array>

#include "footplant/error.h"

namespace footplant::arrays {
namespace {

Layout layout_from(const Shape& shape, const std::string& letters) {
    Layout layout;
    std::size_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
        const std::array axes = {&layout.samples, &layout.frames, &layout.joints, &layout.values};
        *axes.at(std::string_view("NTJC").find(letters[axis])) = {shape[axis], stride};
        layout.letters.insert(0, shape[axis] > 1 ? 1 : 0, letters[axis]);
    }
    return layout;
}

std::vector<std::string> orders_of_axes(std::size_t rank, bool has_joints) {
    std::string letters = has_joints ? "NTJC" : "NTC";
    if (rank > letters.size() || rank < 2) {
        return {};
    }
    letters.erase(0, letters.size() - rank);
    std::vector<std::string> orders = {letters};
    std::ranges::sort(letters);
    do {
        // Nothing in the values tells samples from frames, so a batch comes before its time.
        if (letters != orders.front() && (letters.find('N') == std::string::npos || letters.front() == 'N')) {
            orders.push_back(letters);
        }
    } while (std::ranges::next_permutation(letters).found);
    return orders;
}

}  // namespace

std::vector<Layout> layouts_of(const NdArray& array, std::size_t width, bool has_joints, const std::string& letters) {
    Shape shape = array.shape();
    if (letters.size() != shape.size()) {
        std::erase(shape, 1);
    }
    // The coordinates of all joints may be one row.
    const bool is_row = letters.empty() ? std::ranges::count(shape, width) == 0 : letters.size() == shape.size() + 1;
    if (has_joints && is_row && !shape.empty() && shape.back() % width == 0) {
        shape.back() /= width;
        shape.push_back(width);
    }
    const auto is_axis = [&](char letter) {
        return std::string_view("NTJC").find(letter) != std::string_view::npos &&
               std::ranges::count(letters, letter) == 1;
    };
    if (!letters.empty() && (letters.size() != shape.size() || !std::ranges::all_of(letters, is_axis))) {
        throw Error(array.name() + ": --layout needs a letter for each axis of the shape " + shape_text(array.shape()) +
                    ": N for samples, T for frames, J for joints, and C for coordinates or features");
    }
    std::vector<Layout> layouts;
    for (const std::string& order : letters.empty() ? orders_of_axes(shape.size(), has_joints) : std::vector{letters}) {
        if (Layout layout = layout_from(shape, order);
            layout.values.extent == width && has_joints == (layout.joints.extent > 1)) {
            layouts.push_back(std::move(layout));
        }
    }
    return layouts;
}

Layout only_layout(const NdArray& array, const std::vector<Layout>& layouts, bool is_given) {
    constexpr std::size_t fewest_frames = 5;
    const Layout& first = layouts.front();
    std::string other = layouts.back().letters;
    if (!is_given && first.frames.extent < std::min(fewest_frames, first.samples.extent)) {
        std::swap(other[other.find('N')], other[other.find('T')]);
    }
    if (other != first.letters) {
        throw Error(array.name() + ": the shape " + shape_text(array.shape()) + " is ambiguous; give --layout " +
                    first.letters + " or --layout " + other +
                    " (N samples, T frames, J joints, C coordinates or features)");
    }
    return first;
}

}  // namespace footplant::arrays
