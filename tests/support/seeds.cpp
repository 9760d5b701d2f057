#include "support/seeds.h"

#include "support/bvh_sample.h"
#include "support/fbx_sample.h"
#include "support/gltf_sample.h"

namespace footplant::test {

std::vector<Seed> seeds() {
    std::vector<Seed> all = {
        {"bvh", "plain.bvh", bvh_sample()},
        {"fbx_ascii", "plain_ascii.fbx", fbx_sample()},
        {"fbx_binary", "plain_binary.fbx", binary_fbx(fbx_sample())},
        {"fbx_ascii", "varied_ascii.fbx", varied_fbx_sample()},
        {"fbx_binary", "varied_binary.fbx", binary_fbx(varied_fbx_sample())},
        {"gltf", "walking.glb", GltfSample::walking().glb()},
        {"gltf", "walking.gltf", GltfSample::walking().gltf()},
        {"gltf", "varied.glb", GltfSample::varied().glb()},
        {"gltf", "varied.gltf", GltfSample::varied().gltf()},
    };
    for (const BvhForm& form : bvh_forms()) {
        all.push_back({"bvh", form.name + ".bvh", form.rewrite(bvh_sample())});
    }
    return all;
}

}  // namespace footplant::test
