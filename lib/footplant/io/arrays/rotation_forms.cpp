#include "footplant/io/arrays/rotation_forms.h"

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/joint_orders.h"

namespace footplant::arrays {
namespace {

using Width = RotationForm::Width;

[[noreturn]] void refuse_form(const NdArray& array, const std::string& problem) {
    throw Error(array.name() + ": " + problem +
                "; save the rotations as axis-angle (T, J, 3) or matrices (T, J, 3, 3)");
}

/// So many rows from all over an array tell its form.
constexpr int enough_rows = 512;

/// The values of the first `joints` rotations of some rows, without padding and what is no number.
std::vector<Eigen::VectorXd> sample_rotations(const NdArray& array, std::size_t rows, int joints, Width width) {
    std::vector<Eigen::VectorXd> rotations;
    for (const std::size_t row : evenly_spaced(rows, enough_rows)) {
        for (int joint = 0; joint < joints; ++joint) {
            const std::size_t start = row * (array.size() / rows) + joint * width;
            const Eigen::VectorXd values = Eigen::VectorXd::NullaryExpr(
                static_cast<Eigen::Index>(width), [&](Eigen::Index i) { return array.at(start + i); });
            if (is_valid_number(values.norm()) && values.norm() > 0) {
                rotations.push_back(values);
            }
        }
    }
    return rotations;
}

/// Whether the values are unit vectors: one for a quaternion, two for 6D and three for a matrix.
bool has_unit_vectors(const NdArray& array, std::size_t rows, int joints, Width width) {
    constexpr double most_error = 0.2;
    constexpr double share_of_rotations = 0.9;
    const std::size_t vectors = width / 3;
    const std::vector<Eigen::VectorXd> rotations = sample_rotations(array, rows, joints, width);
    const Signal errors = tabulate<double>(count(rotations), [&](int i) {
        return std::abs(rotations[i].squaredNorm() / static_cast<double>(vectors) - 1);
    });
    return !errors.empty() && quantile(errors, share_of_rotations) < most_error;
}

/// Of a row with no axis for its joints: by the numbers of joints that SMPL's family has, or else by the values.
Width width_in_row(const NdArray& array, std::size_t rows, int first) {
    const std::size_t size = array.size() / rows;
    const int joints = smpl_joints - first;
    for (const Width width : {Width::axis_angle, Width::quaternion, Width::six_d, Width::matrix}) {
        for (const int all_joints : {smpl_joints, 24, 52, 55}) {
            if (size == width * (all_joints - first)) {
                return width;
            }
        }
    }
    for (const Width width : {Width::matrix, Width::six_d, Width::quaternion}) {
        if (size % width == 0 && size >= width * joints && has_unit_vectors(array, rows, joints, width)) {
            return width;
        }
    }
    return Width::axis_angle;
}

/// The values of a rotation are the axes that follow that of the joints.
Width width_of_smpl_body(const NdArray& array, std::size_t rows, int first) {
    std::size_t width = 1;
    auto extent = array.shape().rbegin();
    for (; extent != array.shape().rend() && width * *extent <= Width::matrix; ++extent) {
        width *= *extent;
    }
    const bool is_row = width == 1 && extent != array.shape().rend() && *extent * rows == array.size();
    if (is_row) {
        return width_in_row(array, rows, first);
    }
    if (width != Width::axis_angle && width != Width::quaternion && width != Width::six_d && width != Width::matrix) {
        refuse_form(array, "the shape " + shape_text(array.shape()) + " is not that of " + std::to_string(rows) +
                               " frames of rotations, with the frames first");
    }
    return static_cast<Width>(width);
}

/// Rows that are read as columns give the inverse rotations, in which the knees bend backward. Nothing if they stay
/// too straight to tell.
std::optional<bool> do_knees_bend_backward(const RotationArray& rotations, std::size_t rows, int first) {
    constexpr double clear_bend = 0.3;  // In radians. No knee is overstretched by this much.
    constexpr double share_of_outliers = 0.03;
    Signal bends;
    for (const std::size_t row : evenly_spaced(rows, enough_rows)) {
        for (const int knee : smpl_knees) {
            try {
                const Eigen::AngleAxisd turn(rotations.at(row, knee - first));
                bends.push_back(turn.angle() * turn.axis().x());
            } catch (const Error&) {
                break;  // Padding, or a bad sample, which is dealt with once the form is known.
            }
        }
    }
    const double forward = quantile(bends, 1 - share_of_outliers);
    const double backward = -quantile(bends, share_of_outliers);
    const bool is_clear = std::max(forward, backward) > std::max(clear_bend, 2 * std::min(forward, backward));
    return is_clear ? std::optional(backward > forward) : std::nullopt;
}

/// No turn is (1, 0, 0, 0, 1, 0), or (1, 0, 0, 1, 0, 0) if the vectors are interleaved.
std::optional<bool> is_interleaved(const NdArray& array, std::size_t rows, int joints) {
    constexpr double least_mean = 0.25;  // Of values with a norm of 1, in which each 1 of no turn is 0.71.
    const std::vector<Eigen::VectorXd> rotations = sample_rotations(array, rows, joints, Width::six_d);
    Eigen::VectorXd mean = Eigen::VectorXd::Zero(Width::six_d);
    for (const Eigen::VectorXd& values : rotations) {
        mean += values.normalized() / count(rotations);
    }
    const double second = std::max(mean[3], mean[4]);
    const bool is_clear = std::min(mean[0], second) > least_mean && second > 2 * std::abs(std::min(mean[3], mean[4]));
    return is_clear ? std::optional(mean[3] > mean[4]) : std::nullopt;
}

}  // namespace

std::optional<bool> is_w_first(const NdArray& array, std::size_t rows, int joints) {
    constexpr double least_share = 0.75;
    const std::vector<Eigen::VectorXd> rotations = sample_rotations(array, rows, joints, Width::quaternion);
    Eigen::VectorXd shares = Eigen::VectorXd::Zero(Width::quaternion);
    for (const Eigen::VectorXd& values : rotations) {
        shares += values.normalized().cwiseAbs2() / count(rotations);
    }
    return std::max(shares[0], shares[3]) < least_share ? std::nullopt : std::optional(shares[0] > shares[3]);
}

RotationForm form_of_smpl_body(NdArray& array, std::size_t rows, int first) {
    require_floats(array);
    const int joints = smpl_joints - first;
    RotationForm form{width_of_smpl_body(array, rows, first)};
    const auto rotations = [&] { return RotationArray(array, form, rows, joints); };
    rotations();  // Refuses a shape that does not fit, before any value is read.
    const auto told = [&](std::optional<bool> answer, const char* question) {
        if (!answer) {
            refuse_form(array, std::string("the values do not show ") + question);
        }
        return *answer;
    };
    if (form.width == Width::quaternion) {
        form.is_w_first = told(is_w_first(array, rows, joints), "whether its quaternions are wxyz or xyzw");
    } else if (form.width == Width::six_d) {
        form.is_interleaved = told(is_interleaved(array, rows, joints), "in which order its 6D rotations are");
        form.has_columns = told(do_knees_bend_backward(rotations(), rows, first),
                                "whether its 6D rotations are rows or columns, since the knees barely bend");
    } else if (form.width == Width::matrix && array.shape().back() != 3) {
        // NumPy and PyTorch flatten a matrix row by row.
        form.has_columns = do_knees_bend_backward(rotations(), rows, first).value_or(false);
    }
    return form;
}

RotationForm form_of_smpl_root(const NdArray& array, std::size_t rows, const RotationForm& body) {
    const std::size_t width = array.size() / rows;
    if (width == body.width) {
        return body;
    }
    if (width == Width::quaternion || width == Width::six_d) {
        refuse_form(array, "the order of its " + std::to_string(width) +
                               " values cannot be told, since the body's rotations are in another form");
    }
    return {width == Width::matrix ? Width::matrix : Width::axis_angle};
}

}  // namespace footplant::arrays
