#include "app/commands/baseline.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "footplant/batch/interrupt.h"
#include "footplant/io/encoding.h"
#include "footplant/io/platform.h"

namespace footplant::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view baseline_schema = "footplant.baseline/1";
/// Rounding, another machine or exporting the clip again may move a measure by this much.
constexpr double same_within = 1.02;

bool is_no_worse(double value, double accepted) {
    return value <= same_within * accepted;
}

}  // namespace

Baseline::Baseline(fs::path path) : path_(std::move(path)), folder_(real_path(path_.parent_path())) {
    if (std::error_code absent; fs::file_size(path_, absent) == 0 || absent) {
        return;
    }
    const auto refuse = [&](const std::string& why) {
        throw Error(fmt::format("{}: not a baseline: {}; fix it, or name a new file with --write-baseline",
                                path_.string(), why));
    };
    try {
        const auto json = nlohmann::json::parse(saved_text(read_file(path_)));
        if (json.value("schema", "") != baseline_schema) {
            refuse(fmt::format("its schema is not {}", baseline_schema));
        }
        for (const nlohmann::json& take : json.at("takes")) {
            take.at("accepted").get_to(accepted_[{take.at("file"), take.at("take"), take.value("character", "")}]);
        }
    } catch (const nlohmann::json::exception& error) {
        const std::string message = error.what();
        refuse(message.substr(message.find(' ') + 1));
    }
}

Baseline::Key Baseline::key_of(const FinishedJob& clip, const TakeSummary& take) const {
    const fs::path& file = clip.job->input.path;
    const fs::path name = (real_path(file.parent_path()) / file.filename()).lexically_proximate(folder_);
    return {as_utf8(name.generic_string()), as_utf8(take.name), as_utf8(take.character)};
}

int Baseline::remove_accepted(FinishedJob& clip) const {
    std::size_t removed = 0;
    for (TakeSummary& take : clip.outcome.summary.takes) {
        const auto listed = accepted_.find(key_of(clip, take));
        if (listed == accepted_.end()) {
            continue;
        }
        for (Violation& violation : take.violations) {
            if (const auto accepted = listed->second.find(violation.measure); accepted != listed->second.end()) {
                violation.accepted = accepted->second;
            }
        }
        removed += std::erase_if(take.violations, [](const Violation& violation) {
            return violation.accepted && is_no_worse(violation.value, *violation.accepted);
        });
    }
    return static_cast<int>(removed);
}

void Baseline::update(const std::vector<FinishedJob>& clips) {
    std::map<Key, std::map<std::string, double>> today;
    for (const FinishedJob& clip : clips) {
        for (const TakeSummary& take : clip.outcome.summary.takes) {
            const Key key = key_of(clip, take);
            std::map<std::string, double>& measures = today[key];
            for (const Violation& violation : take.violations) {
                // A figure that has barely moved keeps its line.
                const double earlier = accepted_[key][violation.measure];
                const bool is_same = is_no_worse(violation.value, earlier) && is_no_worse(earlier, violation.value);
                const double value = is_same ? earlier : std::stod(fmt::format("{:.3g}", violation.value));
                measures[violation.measure] = std::max(measures[violation.measure], value);
            }
        }
    }
    today.merge(accepted_);
    std::erase_if(today, [&](const auto& entry) {
        std::error_code absent;
        return entry.second.empty() || !fs::exists(folder_ / std::get<0>(entry.first), absent);
    });
    accepted_ = std::move(today);
}

void Baseline::write() const {
    nlohmann::ordered_json takes = nlohmann::ordered_json::array();
    for (const auto& [key, measures] : accepted_) {
        const auto& [file, take, character] = key;
        takes.push_back({{"file", file}, {"take", take}});
        if (!character.empty()) {
            takes.back()["character"] = character;
        }
        takes.back()["accepted"] = measures;
    }
    const WriteGuard guard;
    write_file(path_, nlohmann::ordered_json{{"schema", baseline_schema}, {"takes", takes}}.dump(2) + '\n');
}

}  // namespace footplant::app
