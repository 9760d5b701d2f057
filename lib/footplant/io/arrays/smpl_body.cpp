#include "footplant/io/arrays/smpl_body.h"

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/joint_orders.h"

namespace footplant::arrays {
namespace {

/// `vertices` has `stride` values for each coordinate, of which the one at `first` is used.
Path regressed_offsets(const NdArray& regressor, const NdArray& vertices, std::size_t first, std::size_t stride) {
    const std::size_t size = regressor.shape()[1];
    Path joints(smpl_joints, Vec3::Zero());
    for (std::size_t index = 0; index < joints.size() * size; ++index) {
        if (const double weight = number_at(regressor, index); weight != 0) {
            joints[index / size] += weight * vector_at(vertices, index % size * 3 * stride + first, stride);
        }
    }
    return offsets_of(std::move(joints));
}

/// Lengths are the medians of a generated clip, and directions are fitted to three clips of LeCAR-Lab/ASAP (MIT).
Path smpl_estimate() {
    return {{0, -0.222, 0},          {0.069, -0.090, -0.015}, {-0.069, -0.090, -0.015}, {0, 0.112, -0.005},
            {0.062, -0.375, 0.009},  {-0.062, -0.375, 0.009}, {0, 0.129, 0.040},        {-0.009, -0.400, -0.028},
            {0.009, -0.400, -0.028}, {0, 0.057, -0.012},      {0.047, -0.064, 0.109},   {-0.047, -0.064, 0.109},
            {0, 0.215, -0.039},      {0.082, 0.124, -0.012},  {-0.082, 0.124, -0.012},  {0, 0.079, 0.025},
            {0.089, 0.043, -0.001},  {-0.089, 0.043, -0.001}, {0.256, -0.036, 0.003},   {-0.256, -0.036, 0.003},
            {0.252, 0.007, 0.002},   {-0.252, 0.007, 0.002}};
}

/// The joints of the neutral body with no betas (Pavlakos et al. 2019), to the millimetre, as exported skeletons have
/// them.
Path smplx_estimate() {
    return offsets_of(
        {{0.003, -0.351, 0.012},   {0.061, -0.444, -0.014},  {-0.060, -0.455, -0.009}, {0, -0.242, -0.016},
         {0.116, -0.823, -0.023},  {-0.104, -0.818, -0.026}, {0.010, -0.110, -0.022},  {0.073, -1.226, -0.055},
         {-0.089, -1.228, -0.046}, {-0.002, -0.057, 0.007},  {0.120, -1.284, 0.063},   {-0.128, -1.287, 0.073},
         {-0.014, 0.108, -0.025},  {0.045, 0.028, 0},        {-0.049, 0.027, -0.006},  {0.011, 0.268, -0.004},
         {0.164, 0.085, -0.016},   {-0.152, 0.080, -0.019},  {0.418, 0.013, -0.058},   {-0.423, 0.044, -0.046},
         {0.670, 0.036, -0.061},   {-0.672, 0.039, -0.061}});
}

}  // namespace

Path offsets_of(Path joints) {
    for (int joint = smpl_joints - 1; joint > 0; --joint) {
        joints[joint] -= joints[smpl_parents[joint]];
    }
    return joints;
}

SmplBody::SmplBody(SmplType type) : mean_(type == SmplType::smplx ? smplx_estimate() : smpl_estimate()) {}

SmplBody::SmplBody(ArrayFile model, int betas) {
    const NdArray* regressor = model.find({"J_regressor"});
    const NdArray* mean = model.find({"v_template"});
    const NdArray* shapes = model.find({"shapedirs"});
    if (regressor == nullptr || mean == nullptr || shapes == nullptr || regressor->shape().size() != 2 ||
        regressor->shape()[0] < smpl_joints || mean->shape() != Shape{regressor->shape()[1], 3} || mean->size() == 0 ||
        shapes->shape() != Shape{mean->shape()[0], 3, shapes->size() / mean->size()}) {
        throw Error(model.path().string() +
                    ": it is no body model; --smpl-model needs an .npz with J_regressor, v_template and shapedirs");
    }
    mean_ = regressed_offsets(*regressor, *mean, 0, 1);
    for (std::size_t beta = 0; beta < std::min<std::size_t>(betas, shapes->shape()[2]); ++beta) {
        shapes_.push_back(regressed_offsets(*regressor, *shapes, beta, shapes->shape()[2]));
    }
}

Path SmplBody::offsets(const Signal& betas) const {
    Path offsets = mean_;
    for (int beta = 0; beta < std::min(count(betas), count(shapes_)); ++beta) {
        for (int joint = 0; joint < count(offsets); ++joint) {
            offsets[joint] += betas[beta] * shapes_[beta][joint];
        }
    }
    return offsets;
}

}  // namespace footplant::arrays
