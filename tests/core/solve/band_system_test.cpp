#include "footplant/core/solve/band_system.h"

#include <Eigen/SparseCore>
#include <random>

#include "support/catch.h"

namespace footplant {
namespace {

TEST_CASE("a band system finds the least squares") {
    const int size = GENERATE(45, 1100);
    const int width = GENERATE(2, 18, 30);
    const double damping = GENERATE(0.0, 3.0);
    CAPTURE(size, width, damping);
    std::mt19937 random(width);
    std::uniform_real_distribution<double> any(-1, 1);
    BandSystem band;
    // Twice, since the second system is made in the memory of the first.
    for (int round = 0; round < 2; ++round) {
        band.reset(size, damping);
        Eigen::SparseMatrix<double> rows(3 * size, size);
        std::vector<Eigen::Triplet<double>> factors;
        Eigen::VectorXd targets(3 * size);
        for (int i = 0; i < size; ++i) {
            // The band widens as it goes, and the entries are neither sorted nor next to each other.
            std::vector<BandSystem::Entry> entries;
            for (int unknown = std::min(i + 1 + width * i / size, size - 1); unknown > i; --unknown) {
                if (unknown % 5 != 0) {
                    entries.push_back({unknown, {any(random), any(random), any(random)}});
                }
            }
            entries.push_back({i, {4.0 * width, any(random), any(random)}});
            const Vec3 target(any(random), any(random), any(random));
            for (int axis = 0; axis < 3; ++axis) {
                targets[3 * i + axis] = target[axis];
                for (const auto& [unknown, factor] : entries) {
                    factors.emplace_back(3 * i + axis, unknown, factor[axis]);
                }
            }
            band.add(entries, target);
        }
        rows.setFromTriplets(factors.begin(), factors.end());
        const Signal found = band.solve();
        const Eigen::Map<const Eigen::VectorXd> solution(found.data(), size);
        const Eigen::VectorXd gradient = rows.transpose() * (rows * solution - targets) + damping * solution;
        CHECK(solution.norm() > 1e-3);
        CHECK(gradient.norm() < 1e-10);
    }
}

TEST_CASE("a band that is closed and freed as it is built has the solution of one that is kept whole") {
    // A chain of springs, each also tied to its place: weakly, an error reaches from one end to the other.
    const double tie = GENERATE(0.5, 0.02, 1e-5);
    constexpr int size = 30'000;
    const auto solved = [&](bool closes) {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> any(-1, 1);
        BandSystem band;
        band.reset(size, 0);
        for (int i = 0; i + 9 < size; ++i) {
            const std::vector<BandSystem::Entry> entries = {{i, {1, 1, tie}}, {i + 1, {-1, 0, 0}}, {i + 9, {0, -1, 0}}};
            band.add(entries, {any(random), any(random), tie * any(random)});
            band.close_before(closes ? i : 0);
        }
        const Signal found = band.solve();
        return Eigen::VectorXd(Eigen::Map<const Eigen::VectorXd>(found.data(), size));
    };
    const Eigen::VectorXd whole = solved(false);
    CHECK((solved(true) - whole).lpNorm<Eigen::Infinity>() < 1e-6 * whole.lpNorm<Eigen::Infinity>());
}

TEST_CASE("an unknown that is in no equation is zero") {
    BandSystem band;
    band.reset(3, 0);
    std::vector<BandSystem::Entry> entries = {{1, {2, 0, 0}}};
    band.add(entries, {6, 0, 0});
    CHECK(band.solve() == Signal{0, 3, 0});
}

}  // namespace
}  // namespace footplant
