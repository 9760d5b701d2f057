// The 322 values of Lin et al., "Motion-X: A Large-scale 3D Expressive Whole-body Human Motion Dataset" (2023).

#include "footplant/io/arrays/feature_array.h"

#include "footplant/io/arrays/joint_orders.h"

namespace footplant::arrays {
namespace {

/// A knee is a hinge that bends one way. Normalised, it seems to bend both ways and to twist as much.
bool have_plausible_knees(const NdArray& poses, std::size_t first_row, int frames) {
    constexpr double most_backward = 0.4;  // In radians.
    constexpr double most_twist = 0.6;
    constexpr double share_of_outliers = 0.1;
    Signal backward;
    Signal twists;
    for (const int frame : sample_frames(frames)) {
        for (const int knee : smpl_knees) {
            const std::size_t index = (first_row + frame) * poses.shape().back() + 3 * knee;
            if (const Vec3 turn(poses.at(index), poses.at(index + 1), poses.at(index + 2));
                is_valid_number(turn.norm())) {
                backward.push_back(-turn.x());
                twists.push_back(std::hypot(turn.y(), turn.z()));
            }
        }
    }
    return !twists.empty() && quantile(backward, 1 - share_of_outliers) < most_backward &&
           quantile(twists, 0.5) < most_twist;
}

}  // namespace

std::unique_ptr<Document> open_motion_x(Contents contents, NdArray& array, const Layout& layout,
                                        const ArrayOptions& options) {
    // The hands and the jaw are from 66, and the shape of the face is from 209.
    constexpr std::size_t end_of_body = 66;
    constexpr std::size_t expression_at = 159;
    constexpr std::size_t end_of_expression = 209;
    constexpr std::size_t translation_at = 309;
    constexpr std::size_t betas_at = 312;
    FeatureArray features(array, layout);
    const auto are_unnormalised = [&] {
        return holds_for_most_takes(contents, [&](int sample, int frames) {
            return have_plausible_knees(features.columns(0, end_of_body), sample * layout.frames.extent, frames);
        });
    };
    features.denormalise_if_needed(contents, options.mean, "Motion-X", are_unnormalised);
    contents.file = std::make_shared<ArrayFile>(
        contents.file->with({{"poses", features.columns(0, end_of_body)},
                             {"expression", features.columns(expression_at, end_of_expression)},
                             {"trans", features.columns(translation_at, betas_at)},
                             {"betas", features.columns(betas_at, motion_x_features)}}));
    return open_smpl_takes(std::move(contents), options);
}

}  // namespace footplant::arrays
