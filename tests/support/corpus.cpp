#include "support/corpus.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace footplant::test {

namespace fs = std::filesystem;

fs::path corpus_folder() {
    const char* folder = std::getenv("FOOTPLANT_CLIPS");
    if (folder == nullptr || *folder == '\0') {
        return {};
    }
    if (!fs::is_directory(folder)) {
        throw std::runtime_error(std::string("FOOTPLANT_CLIPS names no folder: ") + folder);
    }
    return folder;
}

fs::path corpus_or_skip() {
    fs::path folder = corpus_folder();
    if (folder.empty()) {
        constexpr int skipped = 77;
        std::cerr << "Skipped: FOOTPLANT_CLIPS is not set\n";
        std::_Exit(skipped);
    }
    return folder;
}

std::vector<fs::path> real_clips(std::string_view extension) {
    const fs::path test_models = "/usr/share/assimp/models/BVH";
    std::vector<fs::path> clips = {test_models / "01_01.bvh", test_models / "01_03.bvh"};
    if (const fs::path corpus = corpus_folder(); !corpus.empty()) {
        clips.assign(fs::recursive_directory_iterator(corpus), {});
    }
    std::erase_if(clips, [&](const fs::path& clip) { return clip.extension() != extension; });
    std::sort(clips.begin(), clips.end());
    return clips;
}

}  // namespace footplant::test
