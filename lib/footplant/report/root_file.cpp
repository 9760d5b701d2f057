#include "footplant/report/root_file.h"

#include <cmath>

#include <nlohmann/json.hpp>

#include "footplant/io/encoding.h"

namespace footplant {
namespace {

using RootJson = nlohmann::ordered_json;

constexpr const char* root_schema = "footplant.root/1";

/// To a millionth, since distance matching looks at the differences of values that may be large.
double to_millionths(double value) {
    constexpr double million = 1e6;
    return std::round(value * million) / million + 0.0;
}

RootJson entry_of(const TakeResult& take, const TakeInfo& info) {
    RootJson json{{"name", as_utf8(take.name)},
                  {"index", take.index},
                  {"character", as_utf8(take.character)},
                  {"fps", to_millionths(info.rate == Rate::timed && info.fps > 0 ? info.fps : take.fps)},
                  {"start", to_millionths(take.start_time)}};
    for (const char* key : {"extracted", "distance", "heading", "rise", "position"}) {
        json[key] = RootJson::array();
    }
    for (const auto& [name, part] : root_part_names) {
        if (take.removed.*part) {
            json["extracted"].push_back(name);
        }
    }
    for (const auto& [position, distance, heading, rise] : take.root_motion) {
        json["distance"].push_back(to_millionths(distance));
        json["heading"].push_back(to_millionths(heading));
        json["rise"].push_back(to_millionths(rise));
        json["position"].push_back(
            {to_millionths(position[0]), to_millionths(position[1]), to_millionths(position[2])});
    }
    return json;
}

/// `own`, or else the entry of `earlier` whose motion was taken out of the clip.
RootJson or_earlier(RootJson own, const RootJson& earlier) {
    for (const RootJson& entry : own["extracted"].empty() && earlier.is_array() ? earlier : RootJson::array()) {
        const auto has_same = [&](const char* key) { return entry.contains(key) && entry[key] == own[key]; };
        const bool is_numbered = entry.contains("index") && entry["index"].is_number();
        if (has_same(is_numbered ? "index" : "name") && has_same("character") && entry.contains("extracted") &&
            !entry["extracted"].empty()) {
            return entry;
        }
    }
    return own;
}

}  // namespace

std::string root_json(const Result& result, const std::vector<TakeInfo>& takes, const std::string& digest,
                      std::string_view earlier, const std::string& input_digest) {
    RootJson old = RootJson::parse(earlier, nullptr, false);
    old = old.is_object() && old["schema"] == root_schema && old["clip"] == input_digest ? RootJson(old["takes"])
                                                                                         : RootJson();
    // A line for each list keeps a long take small, and still lets a person find it.
    std::string text =
        "{\"schema\": " + RootJson(root_schema).dump() + ", \"clip\": " + RootJson(digest).dump() + ", \"takes\": [";
    for (const TakeResult& take : result.takes) {
        const RootJson entry = or_earlier(entry_of(take, takes.at(take.index)), old);
        text += &take == result.takes.data() ? "\n  {" : ",\n  {";
        for (auto item = entry.begin(); item != entry.end(); ++item) {
            text += (item == entry.begin() ? "\n    " : ",\n    ") + RootJson(item.key()).dump() + ": " + item->dump();
        }
        text += "\n  }";
    }
    return text + "\n]}\n";
}

}  // namespace footplant
