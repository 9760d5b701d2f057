#include "footplant/batch/unity_clips.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "footplant/io/document.h"
#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant::batch {
namespace {

/// Unity counts at the header's rate, from the file's time zero.
int frame_in_take(const YAML::Node& unity_frame, const TakeInfo& take) {
    const double rate = take.header_fps > 0 ? take.header_fps : take.fps;
    const double frame = (unity_frame.as<double>() / rate - take.start_time) * take.fps;
    return static_cast<int>(std::lround(std::fmin(std::fmax(frame, -1), take.frames)));
}

void add_clip(UnityClips& found, const YAML::Node& clip, const std::vector<TakeInfo>& takes) {
    const auto take_name = clip["takeName"].as<std::string>("");
    // Unity's name for the only take of a file need not be ours.
    const auto take = std::ranges::find_if(
        takes, [&](const TakeInfo& one) { return takes.size() == 1 || as_utf8(one.name) == take_name; });
    const auto warn_of_clip = [&](const std::string& why) {
        found.warnings.push_back({"unity_clip", fmt::format("Unity's clip {} {}; fix it in Unity's import settings",
                                                            excerpt(clip["name"].as<std::string>("")), why)});
    };
    for (const char* key : {"firstFrame", "lastFrame"}) {
        if (!clip[key]) {
            throw YAML::Exception(clip.Mark(), fmt::format("a clip has no {}", key));
        }
    }
    if (take == takes.end()) {
        warn_of_clip("refers to the take " + excerpt(take_name) + ", which is not in the file");
        return;
    }
    const FrameRange frames{std::max(frame_in_take(clip["firstFrame"], *take), 0),
                            std::min(frame_in_take(clip["lastFrame"], *take) + 1, take->frames)};
    if (frames.size() <= 0) {
        warn_of_clip("lies outside the frames of its take");
        return;
    }
    found.cuts[take->name].push_back({frames, clip["loopTime"] && clip["loopTime"].as<int>() != 0});
}

}  // namespace

UnityClips read_unity_clips(const std::filesystem::path& meta, const std::vector<TakeInfo>& takes) try {
    UnityClips found;
    if (meta.empty()) {
        return found;
    }
    if (std::error_code absent; !std::filesystem::exists(meta, absent)) {
        found.warnings.push_back(
            {"unity_clip",
             "there is no .meta file next to it, so each take is treated as one clip; import it into Unity first"});
        return found;
    }
    YAML::Node file = YAML::Load(saved_text(read_file(meta)));
    if (!file.IsMap() || !(file["fileFormatVersion"] || file["ModelImporter"])) {
        throw YAML::Exception(file.Mark(), "it has no fileFormatVersion");
    }
    for (const YAML::Node& clip : file["ModelImporter"]["animations"]["clipAnimations"]) {
        add_clip(found, clip, takes);
    }
    return found;
} catch (const YAML::Exception& error) {
    throw Error(fmt::format("{}:{}: not a valid Unity .meta file: {}; restore it, or remove --unity-clips",
                            meta.string(), std::max(error.mark.line, 0) + 1, error.msg));
}

}  // namespace footplant::batch
