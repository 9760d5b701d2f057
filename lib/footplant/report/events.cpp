#include "footplant/report/events.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "footplant/io/encoding.h"

namespace footplant {
namespace {

using EventsJson = nlohmann::ordered_json;

/// A foot, or another part.
struct Toucher {
    std::string name;
    std::vector<Interval> steps;
    std::optional<Part> part;
};

struct FootEvent {
    int frame = 0;
    const Toucher* foot = nullptr;
    bool is_down = false;
};

std::vector<Toucher> touchers_of(const TakeResult& take, bool with_supports) {
    std::vector<Toucher> touchers;
    touchers.reserve(take.feet.size() + take.supports.size());
    for (const FootResult& foot : take.feet) {
        touchers.push_back({foot.name, foot.steps});
    }
    for (const SupportResult& support : take.supports) {
        if (with_supports && !support.contacts.empty()) {
            touchers.push_back({support.name, {support.contacts.begin(), support.contacts.end()}, support.part});
        }
    }
    return touchers;
}

std::vector<FootEvent> events_of(const TakeResult& take, const std::vector<Toucher>& touchers) {
    std::vector<RangeResult> ranges = take.ranges;
    ranges.push_back({take, {0, take.frames}});
    std::vector<FootEvent> events;
    for (const Toucher& foot : touchers) {
        for (const Interval& step : foot.steps) {
            const FrameRange whole =
                std::ranges::find_if(ranges, [&](const auto& range) { return step.start < range.frames.end; })->frames;
            // A rest pose before a loop puts its seam a frame in, so a step that wraps is told by its partner.
            const bool is_first_part = step.wraps && (step.start == whole.start || step.end < whole.end);
            if (!step.cut_start && !is_first_part) {
                events.push_back({step.start, &foot, true});
            }
            if (!step.cut_end && !(step.wraps && step.end == whole.end)) {
                events.push_back({step.end == whole.end ? whole.start : step.end, &foot, false});
            }
        }
    }
    std::ranges::stable_sort(events, {}, &FootEvent::frame);
    return events;
}

EventsJson events_of_take(const TakeResult& take, const TakeInfo& info, bool with_supports) {
    // An engine plays a file at its own rate, whatever the analysis was told.
    const double fps = info.rate == Rate::timed && info.fps > 0 ? info.fps : take.fps;
    const auto time_of = [&](int frame) {
        constexpr double microseconds = 1e6;
        return std::round((take.start_time + (frame > 0 ? frame / fps : 0)) * microseconds) / microseconds;
    };
    const auto add_span = [&](EventsJson& json, FrameRange frames, const Analysis& analysis) {
        const double speed = analysis.ground_speed + analysis.travel_speed;
        json["start"] = time_of(frames.start);
        json["end"] = time_of(frames.end - 1);
        json["loop"] = analysis.loop;
        json["speed"] = speed > 0 ? rounded_for_report(speed * fps / take.fps) : 0;
    };
    EventsJson json{{"name", as_utf8(take.name)}};
    if (!take.character.empty()) {
        json["character"] = as_utf8(take.character);
    }
    add_span(json, {0, take.frames}, take);
    for (const RangeResult& range : take.ranges) {
        add_span(json["ranges"].emplace_back(), range.frames, range);
    }
    const std::vector<Toucher> touchers = touchers_of(take, with_supports);
    for (const Toucher& foot : touchers) {
        json["starts_down"][as_utf8(foot.name)] = !foot.steps.empty() && foot.steps.front().start == 0;
    }
    json["events"] = EventsJson::array();
    for (const auto& [frame, foot, is_down] : events_of(take, touchers)) {
        json["events"].push_back(
            {{"foot", as_utf8(foot->name)}, {"kind", is_down ? "down" : "up"}, {"time", time_of(frame)}});
        if (foot->part) {
            json["events"].back()["part"] = name_of(*foot->part);
        }
    }
    return json;
}

}  // namespace

std::string events_json(const Result& result, const std::vector<TakeInfo>& takes, bool with_supports) {
    EventsJson json{{"schema", "footplant.events/1"}, {"takes", EventsJson::array()}};
    for (const TakeResult& take : result.takes) {
        json["takes"].push_back(events_of_take(take, takes.at(take.index), with_supports));
    }
    return json.dump(2) + '\n';
}

}  // namespace footplant
