// Shows the tests of this folder how the library reads a robot's model.
//
//   robot_probe MODEL < POSES
//
// A pose is a line like MuJoCo's qpos. It prints a line for each coordinate, and then for each pose one for each link,
// each ball of a collision shape, and the centre of mass.

#include <iomanip>
#include <iostream>

#include "footplant/io/robot/model.h"

namespace {

using namespace footplant;

void print_pose(const robot::Model& model, const Clip& clip) {
    const Eigen::IOFormat row(Eigen::FullPrecision, Eigen::DontAlignCols, "\t", "\t");
    std::vector<WorldTransform> pose;
    forward_kinematics(model.skeleton, clip, 0, model.skeleton.all_joints(), pose);
    for (const robot::Attachment& link : model.links) {
        const WorldTransform own = pose[link.joint] * link.place;
        std::cout << "link\t" << link.name << '\t' << own.position.format(row) << '\t' << own.basis.format(row) << '\n';
    }
    double mass = 0;
    Vec3 moment = Vec3::Zero();
    for (int joint = 0; joint < model.skeleton.size(); ++joint) {
        if (const auto& body = model.skeleton[joint].body) {
            mass += body->mass;
            moment += body->mass * pose[joint].to_world(body->mass_centre);
            for (const Ball& ball : body->shapes) {
                std::cout << "ball\t\t" << pose[joint].to_world(ball.centre).format(row) << '\t' << ball.radius << '\n';
            }
        }
    }
    std::cout << "mass\t\t" << (moment / mass).format(row) << '\n';
}

void probe(const std::filesystem::path& path) {
    const robot::Model model = robot::parse_model(read_file(path), path, {});
    std::cout << std::setprecision(std::numeric_limits<double>::max_digits10);
    for (const robot::Coordinate& one : model.coordinates) {
        std::cout << "joint\t" << model.name_of(one) << '\t' << one.low << '\t' << one.high << '\n';
    }
    Clip clip = rest_clip(model.skeleton);
    Vec3 place;
    Quat turn;
    while (std::cin >> place.x() >> place.y() >> place.z() >> turn.w() >> turn.x() >> turn.y() >> turn.z()) {
        clip.tracks.front() = Track::constant({place, turn});
        for (const robot::Coordinate& one : model.coordinates) {
            double value = 0;
            std::cin >> value;
            clip.tracks[one.joint] = Track::constant(model.local(one, value));
        }
        print_pose(model, clip);
    }
}

}  // namespace

int main(int count, char** words) try {
    probe(count > 1 ? words[1] : "");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
