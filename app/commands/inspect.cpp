#include <fmt/format.h>

#include <set>

#include "app/commands/commands.h"
#include "app/output/console.h"
#include "app/output/escape.h"
#include "app/output/summary.h"
#include "app/output/table.h"
#include "footplant/batch/job.h"
#include "footplant/batch/outcome_json.h"
#include "footplant/core/motion/skeleton.h"
#include "footplant/io/encoding.h"
#include "footplant/report/names.h"
#include "footplant/report/report.h"
#include "footplant/settings/codecs.h"

namespace footplant::app {
namespace {

/// Name, value and origin of each setting of the file, or of those that are set anew for `take`.
std::vector<Row> setting_rows(const ClipSettings& clip, const std::optional<std::string>& take) {
    const auto winner = [](const std::vector<const Assignment*>& assignments, const Setting& setting) {
        const auto last = std::find_if(assignments.rbegin(), assignments.rend(),
                                       [&](const Assignment* assignment) { return assignment->setting == &setting; });
        return last == assignments.rend() ? nullptr : *last;
    };
    const Settings values = clip.resolve(take);
    std::vector<Row> rows;
    for (const Setting& setting : all_settings()) {
        const Assignment* assignment = winner(clip.assignments(take), setting);
        if (!take || assignment != winner(clip.assignments(), setting)) {
            rows.push_back(
                {setting.name, setting.show(values), assignment == nullptr ? "default" : assignment->origin});
        }
    }
    return rows;
}

std::string section(const std::string& title, std::vector<Row> rows) {
    return rows.empty() ? "" : '\n' + printable(title) + '\n' + table_text(std::move(rows), "<<<", "  ");
}

std::string settings_sections(const Job& job, const std::vector<TakeInfo>& takes) {
    std::string text = section("Settings", setting_rows(job.settings, std::nullopt));
    for (const TakeInfo& take : takes) {
        text += section(fmt::format("Settings of take \"{}\"", take.name), setting_rows(job.settings, take.name));
    }
    return text;
}

std::string joints_section(const Skeleton& skeleton) {
    std::vector<Row> rows;
    for (const Joint& joint : skeleton.joints) {
        if (!joint.is_end_site) {
            rows.push_back({joint.name, joint.parent == no_joint ? "" : "under " + skeleton[joint.parent].name});
        }
    }
    return section("Joints", std::move(rows));
}

void add_warning_rows(const std::vector<Warning>& warnings, std::vector<Row>& rows) {
    for (const Warning& warning : warnings) {
        rows.push_back({"warning", warning_text(warning)});
    }
}

std::string rig_sections(const Result& result) {
    std::vector<Row> rows = {{"reader", fmt::format("{}{}{}", name_of(result.reader),
                                                    result.reader_reason.empty() ? "" : ": ", result.reader_reason)},
                             {"up axis", std::string(name_of(result.up))}};
    for (const Fact& fact : result.array) {
        rows.push_back({fact.name, fact.value});
    }
    add_warning_rows(result.warnings, rows);
    std::string text = table_text(std::move(rows), "<<", "  ");
    std::set<std::string> shown;
    for (const TakeResult& take : result.takes) {
        if (!shown.insert(take.character).second) {
            continue;
        }
        rows = {{"scale", fmt::format("leg length {:.5g} units, treated as {} m unless --unit is given",
                                      take.leg_length, reference_leg_length)},
                {"pelvis", take.pelvis.name}};
        for (const FootResult& foot : take.feet) {
            rows.push_back({foot.name + " leg", join({foot.hip.name, foot.knee.name, foot.ankle.name,
                                                      foot.toe_joint ? foot.toe_joint->name : "(no toe joint)"},
                                                     ", ")});
        }
        for (const ArmResult& arm : take.arms) {
            rows.push_back({arm.name + " arm", join({arm.shoulder.name, arm.elbow.name, arm.wrist.name}, ", ")});
        }
        Words spine;
        std::ranges::transform(take.spine, std::back_inserter(spine), &JointRef::name);
        if (!spine.empty()) {
            rows.push_back({"spine", join(spine, ", ")});
        }
        text += section(take.character.empty() ? "Rig" : "Rig of " + take.character, std::move(rows));
    }
    rows.clear();
    for (const std::string& reason : result.reasons) {
        rows.push_back({reason});
    }
    return text + section("How the rig was detected", std::move(rows));
}

std::string motion_text(const Analysis& analysis) {
    std::string text = fmt::format("{}{}{}", name_of(analysis.motion), analysis.loop ? ", a loop" : "",
                                   analysis.ends_pinned ? ", ends pinned" : "");
    if (analysis.motion == Motion::in_place) {
        const auto [x, y, z] = analysis.ground_direction;
        text +=
            fmt::format("; the ground moves at {:.4g} units/s along ({:.2f}, {:.2f}, {:.2f}) and turns at {:.1f} deg/s",
                        analysis.ground_speed, x, y, z, analysis.ground_turn);
    }
    return text;
}

std::string floor_text(const std::optional<FloorResult>& floor) {
    if (!floor) {
        return "none";
    }
    Words levels;
    for (const double level : floor->levels) {
        levels.push_back(fmt::format("{:.4g}", level));
    }
    return fmt::format("planted toes at {:.4g}, slope {:.1f} deg{}", floor->height, floor->slope,
                       levels.size() > 1 ? ", levels at " + join(levels, ", ") : "");
}

std::string take_section(const TakeResult& take) {
    std::vector<Row> rows = {
        {"frames", fmt::format("{} at {:.5g} fps, from {:.5g} s", take.frames, take.fps, take.start_time)},
        {"motion", motion_text(take)},
        {"floor", floor_text(take.floor)}};
    for (const RangeResult& range : take.ranges) {
        rows.push_back({fmt::format("range {}:{}", range.frames.start, range.frames.end), motion_text(range)});
    }
    for (const FootResult& foot : take.feet) {
        rows.push_back(
            {foot.name + " foot",
             fmt::format("steps {}, toe contacts {}, heel contacts {}", count_intervals(foot.steps, take.frames),
                         count_intervals(foot.toe, take.frames), count_intervals(foot.heel, take.frames))});
    }
    for (const SupportResult& support : take.supports) {
        if (!support.contacts.empty()) {
            rows.push_back({support.name, fmt::format("contacts {}", count_intervals(support.contacts, take.frames))});
        }
    }
    const Measures& measures = take.before;
    rows.push_back(
        {"measures",
         fmt::format("support {}, slide {}, penetration {}, pop {}", measure_text(measures.support, 4, " m/s"),
                     measure_text(measures.slide, 4, " m/s"), measure_text(measures.penetration, 4, " m"),
                     measure_text(measures.pop, 0, " rad/s2"))});
    if (!std::isnan(measures.past_limit)) {
        rows.push_back({"robot measures", fmt::format("floor gap {}, joint limit exceeded by {}",
                                                      measure_text(measures.floor_gap, 4, " m"),
                                                      measure_text(measures.past_limit, 4, " rad"))});
    }
    add_warning_rows(take.warnings, rows);
    return section(fmt::format("Take \"{}\"", take_label(take.name, take.character)), std::move(rows));
}

std::string inspection_text(const Job& job, const Document& document, const Result& result, bool with_joints) {
    std::string text = printable(job.input.path.string()) + '\n' + rig_sections(result);
    for (const TakeResult& take : result.takes) {
        text += take_section(take);
    }
    return text + (with_joints ? joints_section(document.skeleton()) : "") + settings_sections(job, document.takes());
}

Json settings_to_json(const std::vector<Row>& rows) {
    Json json = Json::object();
    for (const Row& row : rows) {
        json[row[0]]["value"] = as_utf8(row[1]);
        json[row[0]]["origin"] = as_utf8(row[2]);
    }
    return json;
}

std::string inspection_json(const Job& job, const Document& document, const Result& result) {
    Json json = Json::parse(report_json(result));
    json["settings"] = settings_to_json(setting_rows(job.settings, std::nullopt));
    json["take_settings"] = Json::object();
    for (const TakeInfo& take : document.takes()) {
        json["take_settings"][as_utf8(take.name)] = settings_to_json(setting_rows(job.settings, take.name));
    }
    return json.dump() + '\n';
}

Outcome inspect_job(const Request& request, const Job& job) {
    const std::unique_ptr<Document> document = load_input(job);
    try {
        const Result result = annotate_job(job, *document);
        return {.printout = request.json ? inspection_json(job, *document, result)
                                         : inspection_text(job, *document, result, request.verbose)};
    } catch (const NothingToClean& reason) {
        // Whoever is told to name the legs needs to see the joints.
        const bool shows_joints = job.input.is_named && !request.json;
        return {.status = Status::skipped,
                .message = reason.what(),
                .printout = shows_joints
                                ? printable(job.input.path.string()) + '\n' + joints_section(document->skeleton())
                                : ""};
    }
}

}  // namespace

ExitCode run_inspect(const Request& request) {
    const Plan plan = make_plan(request);
    const std::vector<FinishedJob> clips =
        run_batch(request, plan, [&](const Job& job) { return inspect_job(request, job); });
    for (const auto& [job, outcome] : clips) {
        if (outcome.status == Status::skipped || outcome.status == Status::excluded) {
            log(Level::warning, "skipped: " + outcome.message);
        }
        const bool shows_settings = outcome.status == Status::excluded && !request.json;
        const std::string text = shows_settings
                                     ? printable(job->input.path.string()) + '\n' + settings_sections(*job, {})
                                     : outcome.printout;
        print(request.json || text.empty() || job == clips.back().job ? text : text + '\n');
    }
    return exit_code_of(request, clips);
}

}  // namespace footplant::app
