#include "support/gltf_sample.h"

#include <cmath>
#include <numbers>

#include "footplant/io/gltf/glb.h"
#include "footplant/io/gltf/uri.h"

namespace footplant::test {
namespace {

constexpr int float_type = 5126;

int append(nlohmann::json& list, nlohmann::json item) {
    list.push_back(std::move(item));
    return static_cast<int>(list.size()) - 1;
}

std::vector<float> frame_times() {
    return {0, 1 / 30.0F, 2 / 30.0F, 3 / 30.0F, 4 / 30.0F, 5 / 30.0F};
}

}  // namespace

GltfSample GltfSample::still() {
    return {nlohmann::json::parse(R"({
        "asset": {"version": "2.0", "extras": {"note": "brackets ]} and \" in a string"}},
        "extensionsUsed": ["VENDOR_tags"], "extensions": {"VENDOR_tags": {"tags": [1, 2.5, true, null]}},
        "scene": 0, "scenes": [{"nodes": [5]}],
        "nodes": [
            {"name": "Toe", "translation": [0, -0.06, 0.14]},
            {"name": "Foot", "translation": [0, -0.4, 0], "children": [0]},
            {"name": "Shin", "translation": [0, -0.42, 0], "children": [1]},
            {"name": "Thigh", "translation": [0.09, 0, 0], "children": [2], "extras": {"side": "left"}},
            {"name": "Hips", "translation": [0, 0.9, 0], "children": [3]},
            {"name": "Armature", "matrix": [0,0,-1,0, 0,1,0,0, 1,0,0,0, 2,0,0,1], "children": [4]}],
        "skins": [{"joints": [4, 3, 2, 1, 0]}]})")};
}

GltfSample GltfSample::walking() {
    GltfSample sample = still();
    sample.json["animations"].push_back({{"name", "walk"}});
    const int times = sample.add_floats(frame_times(), "SCALAR");
    std::vector<float> path;
    for (const float time : frame_times()) {
        path.insert(path.end(), {0, 0.9F, 1.5F * time});
    }
    sample.add_channel(hips, "translation", times, sample.add_floats(path, "VEC3"));
    sample.add_channel(thigh, "rotation", times, sample.add_floats(turns_about_x({0, -8, -16, -20, -14, -5}), "VEC4"));
    sample.add_channel(shin, "rotation", times, sample.add_floats(turns_about_x({5, 20, 40, 30, 15, 5}), "VEC4"),
                       "LINEAR");
    return sample;
}

GltfSample GltfSample::varied() {
    GltfSample sample = still();
    nlohmann::json& json = sample.json;
    json["animations"].push_back({{"name", "varied"}});
    const int times = sample.add_floats(frame_times(), "SCALAR");
    const int ends = sample.add_floats({0, 5 / 30.0F}, "SCALAR");
    const int cubic = sample.add_floats({0, 0, 0, 0, 1, 0, 0, 0, 6, 0, 3, 0, 0, 1, 1, 0, 0, 0}, "VEC3");
    sample.add_channel(hips, "translation", ends, cubic, "CUBICSPLINE");

    const int steps = sample.add_floats({0, 2 / 30.0F, 5 / 30.0F}, "SCALAR");
    sample.add_channel(thigh, "rotation", steps, sample.add_floats(turns_about_x({0, -30, 10}), "VEC4"), "STEP");

    const std::vector<std::int16_t> quantised = {0, 0, 0, 32767, 23170, 0, 0, 23170};  // From 0 to 90 degrees.
    const int shorts = sample.add_view(quantised.data(), quantised.size() * 2);
    sample.add_channel(
        shin, "rotation", ends,
        append(
            json["accessors"],
            {{"bufferView", shorts}, {"componentType", 5122}, {"normalized", true}, {"count", 2}, {"type", "VEC4"}}));

    const std::vector<std::uint8_t> places = {1, 4};
    const std::vector<float> lifts = {0, 0.25, 0, 0, 0.5, 0};
    const nlohmann::json sparse = {
        {"count", 2},
        {"indices", {{"bufferView", sample.add_view(places.data(), places.size())}, {"componentType", 5121}}},
        {"values", {{"bufferView", sample.add_view(lifts.data(), lifts.size() * 4)}}}};
    sample.add_channel(
        toe, "translation", times,
        append(json["accessors"], {{"componentType", float_type}, {"count", 6}, {"type", "VEC3"}, {"sparse", sparse}}));

    const int interleaved = sample.add_floats({9, 1, 1, 1, 9, 2, 2, 2, 9}, "VEC3");
    json["accessors"][interleaved].update({{"count", 2}, {"byteOffset", 4}});
    json["bufferViews"].back()["byteStride"] = 16;
    sample.add_channel(foot, "scale", ends, interleaved);
    return sample;
}

int GltfSample::add_view(const void* data, std::size_t size) {
    const std::size_t offset = buffer.size();
    buffer.append(static_cast<const char*>(data), size).append(gltf::padding_after(size), '\0');
    json["buffers"][0]["byteLength"] = buffer.size();
    return append(json["bufferViews"], {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", size}});
}

int GltfSample::add_floats(const std::vector<float>& values, const std::string& type) {
    const std::size_t width = type == "SCALAR" ? 1 : type.back() - '0';
    return append(json["accessors"], {{"bufferView", add_view(values.data(), values.size() * sizeof(float))},
                                      {"componentType", float_type},
                                      {"count", values.size() / width},
                                      {"type", type}});
}

int GltfSample::add_channel(Node node, const std::string& path, int input, int output,
                            const std::string& interpolation) {
    nlohmann::json& animation = json["animations"].back();
    const int sampler = append(animation["samplers"], {{"input", input}, {"output", output}});
    if (!interpolation.empty()) {
        animation["samplers"].back()["interpolation"] = interpolation;
    }
    return append(animation["channels"], {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

std::string GltfSample::glb() const {
    std::string bytes;
    gltf::write_glb({json.dump(), buffer}, "", [&](std::string_view piece) { bytes += piece; });
    return bytes;
}

std::string GltfSample::gltf(const std::string& uri) const {
    nlohmann::json linked = json;
    linked["buffers"][0]["uri"] = uri.empty() ? gltf::encode_data_uri(buffer) : uri;
    return linked.dump(1) + "\n";
}

std::vector<float> turns_about_x(const std::vector<double>& angles) {
    std::vector<float> values;
    for (const double angle : angles) {
        const double half = angle * std::numbers::pi / 360;
        values.insert(values.end(), {static_cast<float>(std::sin(half)), 0, 0, static_cast<float>(std::cos(half))});
    }
    return values;
}

}  // namespace footplant::test
