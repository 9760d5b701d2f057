// The JSON of DeepMimic (Peng et al. 2018), which the data sets for quadrupeds use.

#include <nlohmann/json.hpp>

#include "footplant/error.h"
#include "footplant/io/encoding.h"
#include "footplant/io/gltf/json_patch.h"
#include "footplant/io/limits.h"
#include "footplant/io/reading.h"
#include "footplant/io/robot/table.h"

namespace footplant::robot {

Table read_frames_json(const TextSource& source) {
    using gltf::JsonPatch;
    const std::string_view text = source.text();
    const auto fail = [&](std::string_view part, const std::string& message) {
        source.fail(part.data() - text.data(), message);
    };
    if (text.find(json_key) == std::string_view::npos) {
        throw NothingToClean(source.path().string() + ": it is no robot's trajectory, since it has no 'Frames'");
    }
    try {
        const auto keep_nothing = [](int /*depth*/, nlohmann::json::parse_event_t /*event*/,
                                     nlohmann::json& /*value*/) { return false; };
        const auto nothing = nlohmann::json::parse(text, keep_nothing);
    } catch (const nlohmann::json::parse_error& error) {
        fail(text.substr(std::min(error.byte - 1, text.size())),
             "the JSON is broken here; correct it, or write the file again");
    } catch (const nlohmann::json::exception&) {
        fail(text, "the JSON has a number that is too large; correct it");
    }
    const std::string_view root = JsonPatch(text).root();
    const std::string_view frames = JsonPatch::member(root, json_key);
    const std::vector<std::string_view> rows =
        frames.starts_with('[') ? JsonPatch::parts(frames) : std::vector<std::string_view>();
    if (rows.empty()) {
        throw NothingToClean(source.path().string() +
                             ": it is no robot's trajectory, since 'Frames' is no list of rows");
    }
    Table table{.key = json_key};
    for (const std::string_view row : rows) {
        const std::vector<std::string_view> cells =
            row.starts_with('[') ? JsonPatch::parts(row) : std::vector<std::string_view>();
        if (cells.empty()) {
            fail(row, "a frame must be a list of numbers; correct it, or remove it");
        }
        table.width = table.cells.empty() ? cells.size() : table.width;
        table.add_row(cells, source);
    }
    if (const std::string_view duration = JsonPatch::member(root, "FrameDuration"); !duration.empty()) {
        const double seconds = number_from(duration).value_or(0);
        if (!is_usable_rate(1 / seconds)) {
            fail(duration, "'FrameDuration' must be the seconds from one frame to the next; correct it");
        }
        table.fps = usual_rate(1 / seconds, 1e-6);
    }
    return table;
}

}  // namespace footplant::robot
