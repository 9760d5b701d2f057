#include "footplant/io/fbx/mesh.h"

#include <algorithm>
#include <set>
#include <utility>

#include "footplant/error.h"
#include "footplant/io/limits.h"

namespace footplant::fbx {
namespace {

/// The objects that make meshes, and how they are connected: a bone to a cluster, that to a skin, that to a geometry,
/// and that to its node. All are known by their ids.
class MeshGraph {
public:
    explicit MeshGraph(const Scene& scene) : scene_(scene), tree_(scene.tree) {
        for (int joint = 0; joint < std::ssize(scene.models); ++joint) {
            joints_[scene.models[joint].id] = joint;
        }
        for (const NodeId node : tree_.children(tree_.child(whole_file, "Objects"))) {
            if (const std::string_view type = tree_.name(node); type == "Geometry" || type == "Deformer") {
                (type == "Geometry" ? geometries_ : deformers_)[tree_.first_value(node).integer] = node;
            }
        }
        for (const NodeId record : tree_.children(tree_.child(whole_file, "Connections"))) {
            const Values values = tree_.values(record);
            const std::int64_t from = values[1].integer;
            const std::int64_t to = values[2].integer;
            if (values[0].bytes == "OO" && (geometries_.contains(to) || deformers_.contains(to))) {
                sources_[to].insert(from);
            } else if (values[0].bytes == "OO" && geometries_.contains(from) && joints_.contains(to)) {
                owners_[from].insert(joints_.at(to));
            }
        }
    }

    void read(SkinHull& hull) {
        for (const auto& [geometry, joints] : owners_) {
            const std::vector<Cluster> clusters = take_clusters(geometry);
            const auto carries = [&](int joint) { return hull.role(joint) == SkinRole::carries; };
            if (std::ranges::any_of(clusters, carries, &Cluster::joint)) {
                read_skinned(points_of(geometry), geometric_transform(*joints.begin()), clusters, hull);
            } else if (clusters.empty() && std::ranges::any_of(joints, carries)) {
                read_rigid(points_of(geometry), joints, hull);
            }
        }
    }

private:
    struct Cluster {
        int joint = no_joint;
        NodeId node = no_node;
    };

    [[nodiscard]] std::vector<float> points_of(std::int64_t geometry) const {
        return read_array<float>(tree_, tree_.child(geometries_.at(geometry), "Vertices"));
    }

    /// A deformer is given to one geometry at most, so that no file multiplies the work.
    [[nodiscard]] std::vector<Cluster> take_clusters(std::int64_t geometry) {
        const auto take_sources = [&](std::int64_t id) { return std::exchange(sources_[id], {}); };
        std::vector<Cluster> clusters;
        for (const std::int64_t skin : take_sources(geometry)) {
            for (const std::int64_t cluster : take_sources(skin)) {
                const std::set<std::int64_t> bones = take_sources(cluster);
                if (!bones.empty() && joints_.contains(*bones.begin()) && deformers_.contains(cluster)) {
                    clusters.push_back({joints_.at(*bones.begin()), deformers_.at(cluster)});
                }
            }
        }
        return clusters;
    }

    /// From a geometry to the node that shows it.
    [[nodiscard]] WorldTransform geometric_transform(int joint) const {
        const Properties properties(tree_, scene_.models[joint].node);
        const auto vector = [&](std::string_view name, double fallback) {
            const auto [x, y, z] = properties.find(name);
            return z.is_number() ? Vec3(x.real, y.real, z.real) : Vec3(Vec3::Constant(fallback));
        };
        return WorldTransform{}.child({vector("GeometricTranslation", 0),
                                       from_euler(vector("GeometricRotation", 0), EulerOrder::xyz),
                                       vector("GeometricScaling", 1)});
    }

    /// From the node of a mesh to the bone of a cluster.
    [[nodiscard]] WorldTransform bind_transform(NodeId cluster) const {
        const std::vector<float> values = read_array<float>(tree_, tree_.child(cluster, "Transform"));
        if (values.size() != Eigen::Matrix4f::SizeAtCompileTime) {
            tree_.damaged_at(tree_.nodes[cluster].begin, "a bone of a skin has no bind matrix");
        }
        const Eigen::Matrix4d matrix = Eigen::Matrix4f(values.data()).cast<double>();
        return {matrix.topLeftCorner<3, 3>(), matrix.col(3).head<3>()};
    }

    void read_skinned(const std::vector<float>& points, const WorldTransform& geometric,
                      const std::vector<Cluster>& clusters, SkinHull& hull) const {
        struct Share {
            std::int32_t point;
            float weight;
            int cluster;
        };
        std::vector<Share> shares;
        std::vector<WorldTransform> to_bone(clusters.size());
        for (int i = 0; i < std::ssize(clusters); ++i) {
            if (const auto [joint, node] = clusters[i]; hull.role(joint) != SkinRole::none) {
                const auto indices = read_array<std::int32_t>(tree_, tree_.child(node, "Indexes"));
                const auto weights = read_array<float>(tree_, tree_.child(node, "Weights"));
                to_bone[i] = indices.empty() ? geometric : bind_transform(node) * geometric;
                for (std::size_t n = 0; n < std::min(indices.size(), weights.size()); ++n) {
                    shares.push_back({indices[n], weights[n], i});
                }
            }
        }
        std::erase_if(shares, [&](const Share& one) { return one.point < 0 || one.point >= std::ssize(points) / 3; });
        std::ranges::stable_sort(shares, {}, &Share::point);
        SkinVertex vertex;
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const auto [point, weight, cluster] = shares[i];
            vertex.push_back({clusters[cluster].joint, weight, to_bone[cluster].to_world(point_at(points, point))});
            if (i + 1 == shares.size() || shares[i + 1].point != point) {
                hull.add(vertex);
                vertex.clear();
            }
        }
    }

    void read_rigid(const std::vector<float>& points, const std::set<int>& joints, SkinHull& hull) const {
        if (points.size() * joints.size() > limits::array_bytes) {
            throw Error(tree_.file + ": a mesh is repeated over too many nodes");
        }
        SkinVertex vertex;
        for (const int joint : joints) {
            const WorldTransform geometric = geometric_transform(joint);
            for (std::size_t i = 0; i < points.size() / 3 && hull.role(joint) == SkinRole::carries; ++i) {
                hull.add(vertex = {{joint, 1, geometric.to_world(point_at(points, i))}});
            }
        }
    }

    [[nodiscard]] static Vec3 point_at(const std::vector<float>& points, std::size_t index) {
        return Eigen::Vector3f(&points[3 * index]).cast<double>();
    }

    const Scene& scene_;
    const Tree& tree_;
    std::map<std::int64_t, int> joints_;
    std::map<std::int64_t, NodeId> geometries_;
    std::map<std::int64_t, NodeId> deformers_;
    std::map<std::int64_t, std::set<std::int64_t>> sources_;  ///< By geometry or deformer.
    std::map<std::int64_t, std::set<int>> owners_;            ///< By geometry, the joints that show it.
};

}  // namespace

void read_skin(const Scene& scene, SkinHull& hull) {
    MeshGraph(scene).read(hull);
}

}  // namespace footplant::fbx
