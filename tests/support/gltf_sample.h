#pragma once

// A small glTF, built in code so that a test can vary it.

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace footplant::test {

struct GltfSample {
    /// The nodes. Children come before parents, as glTF allows.
    enum Node { toe, foot, shin, thigh, hips, armature };

    nlohmann::json json;
    std::string buffer;

    /// A leg in metres under a turned root that has a matrix, with extras and an extension, and no animation.
    [[nodiscard]] static GltfSample still();
    /// With one take, "walk", of 6 frames at 30 fps: the hips travel along z at 1.5 m/s, and thigh and shin turn about
    /// x.
    [[nodiscard]] static GltfSample walking();
    /// With a take that has a cubic, a stepped, a quantised, a sparse and an interleaved sampler.
    [[nodiscard]] static GltfSample varied();

    /// These return the index of what they add.
    int add_view(const void* data, std::size_t size);
    int add_floats(const std::vector<float>& values, const std::string& type);
    /// To the last animation.
    int add_channel(Node node, const std::string& path, int input, int output, const std::string& interpolation = "");

    [[nodiscard]] std::string glb() const;
    /// With its buffer at `uri`, or embedded if that is empty.
    [[nodiscard]] std::string gltf(const std::string& uri = "") const;
};

/// Quaternions, as x, y, z, w, that turn by each of `angles` degrees about x.
[[nodiscard]] std::vector<float> turns_about_x(const std::vector<double>& angles);

}  // namespace footplant::test
