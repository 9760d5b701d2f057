#include "app/cli/interface.h"

#include <fmt/format.h>

#include "footplant/io/text.h"
#include "footplant/settings/codecs.h"

namespace footplant::app {
namespace {

constexpr const char* files_heading = "Files";
constexpr const char* builds_heading = "Build systems";
constexpr const char* messages_heading = "Messages";

Flag switch_flag(const char* name, const char* letter, const char* help, const char* heading, bool Request::*field) {
    return {name,    letter, help,
            heading, {},     [field](const Words& /*none*/, Request& request) { request.*field = true; }};
}

Flag path_flag(const char* name, const char* help, const char* heading, std::filesystem::path Request::*field) {
    return {name, "", help, heading, path_codec().syntax, [name, field](const Words& words, Request& request) {
                if (words.back().empty()) {
                    throw Error(fmt::format("--{}: the path is empty", name));
                }
                request.*field = words.back();
            }};
}

Flag output_flag() {
    Flag flag = path_flag("output", "Output folder, which mirrors the input tree; or a file name, for a single input",
                          files_heading, &Request::output);
    flag.letter = "o";
    flag.syntax.placeholder = "OUT";
    return flag;
}

void parse_jobs(const Words& words, Request& request) {
    try {
        request.jobs = parse_count(words.back(), 1);
    } catch (const Error& error) {
        throw Error(fmt::format("--jobs: {}", error.what()));
    }
}

void parse_shard(const Words& words, Request& request) {
    const Words parts = split(words.back(), '/');
    try {
        request.shard.index = parse_count(parts.front(), 1);
        request.shard.count = parse_count(parts.size() == 2 ? parts.back() : "", request.shard.index);
    } catch (const Error&) {
        throw Error("--shard: expected I/N with I from 1 to N, not " + excerpt(words.back()));
    }
}

Flag setting_flag(const Setting& setting) {
    constexpr std::array headings = {
        "Cleaning",
        "Overriding detection, and selecting takes",
        "Contact labels and exports",
        "Tuning the threshold detector and the relax and inertial solvers (for 0.85 m legs)",
        "Budgets: a take fails if it exceeds one (scaled to 0.85 m legs)",
        "Motion arrays",
        "Robots"};
    const bool is_switch = setting.syntax.placeholder.empty();
    std::string help = setting.help;
    if (!is_switch) {
        help.insert(std::min(help.find('\n'), help.size()), fmt::format(" [default: {}]", setting.show({})));
    }
    return {setting.name,
            "",
            help,
            headings.at(static_cast<std::size_t>(setting.group)),
            setting.syntax,
            [&setting, is_switch](const Words& words, Request& request) {
                request.settings.emplace_back(setting, is_switch ? Words{"yes"} : words, "--" + setting.name);
            }};
}

void add_setting_flags(Command command, std::vector<Flag>& flags) {
    const bool has_budgets = command == Command::check || command == Command::inspect;
    for (const Setting& setting : all_settings()) {
        const bool applies = setting.group != Group::config_only && (has_budgets || setting.group != Group::budget) &&
                             (command != Command::check || setting.name != "emit");
        if (applies) {
            flags.push_back(setting_flag(setting));
        }
    }
}

std::vector<Flag> flags_of(Command command) {
    const bool writes = command == Command::clean || command == Command::contacts;
    const bool is_build_step = command != Command::inspect;
    std::vector<Flag> flags;
    const auto add = [&](bool applies, Flag flag) {
        if (applies) {
            flags.push_back(std::move(flag));
        }
    };
    add(writes, output_flag());
    add(writes, switch_flag("preview", "",
                            "Also write index.html and an HTML page per clip, to view the result and correct contacts",
                            files_heading, &Request::preview));
    add(command == Command::clean,
        switch_flag("overwrite", "", "Allow an output to replace its input or another existing clip", files_heading,
                    &Request::overwrite));
    add(writes, switch_flag("force", "", "Process clips again even if their outputs are up to date", files_heading,
                            &Request::force));
    add(writes, switch_flag("no-cache", "", "Do not read or write the cache in OUT/.footplant", files_heading,
                            &Request::no_cache));
    add(true,
        switch_flag("arrays", "", "Also read a folder's .npy, .npz, .pkl and .pt files when it holds other formats",
                    files_heading, &Request::arrays));
    add(true, switch_flag("strict", "",
                          "Fail on files in a folder that have no animation or no legs, instead of skipping them",
                          files_heading, &Request::strict));
    add(true, path_flag("config", "Read settings from this file instead of the nearest footplant.toml", files_heading,
                        &Request::config));
    add(true, switch_flag("no-config", "", "Ignore footplant.toml files", files_heading, &Request::no_config));
    add(true, {"jobs", "j", "Number of threads [default: one per core]", files_heading, {"N"}, parse_jobs});
    add_setting_flags(command, flags);
    add(true, path_flag("files-from", "Read input paths from this file, one per line; - means standard input",
                        builds_heading, &Request::files_from));
    add(true, path_flag("base", "Keep each input's path relative to this folder in the output", builds_heading,
                        &Request::base));
    add(is_build_step, {"shard",
                        "",
                        "Split the inputs into N parts and process only part I, counting from 1",
                        builds_heading,
                        {"I/N"},
                        parse_shard});
    add(is_build_step,
        path_flag("depfile", "Write a dependency file for Make or Ninja", builds_heading, &Request::depfile));
    add(is_build_step, path_flag("stamp", "Touch this file on success, and make it the depfile's target",
                                 builds_heading, &Request::stamp));
    add(command == Command::check,
        path_flag("junit", "Write the results to this file as JUnit XML", builds_heading, &Request::junit));
    add(command == Command::check,
        path_flag("baseline", "Accept the failures listed in this file, unless they have become worse", builds_heading,
                  &Request::baseline));
    add(command == Command::check,
        path_flag("write-baseline", "Record the current failures in this file for --baseline, and accept them",
                  builds_heading, &Request::write_baseline));
    add(true, switch_flag("json", "", "Print the results as JSON", messages_heading, &Request::json));
    add(true, switch_flag("quiet", "q", "Do not print progress, warnings or the summary table", messages_heading,
                          &Request::quiet));
    add(true, switch_flag("verbose", "v", "Print every clip and every warning", messages_heading, &Request::verbose));
    return flags;
}

}  // namespace

std::vector<CommandInfo> all_commands() {
    std::vector<CommandInfo> commands = {
        {Command::clean,
         "clean",
         "Remove foot sliding, and write each cleaned clip with a JSON report",
         {{"footplant clean clips -o cleaned",
           "Clean every clip in a folder. A second run processes only what changed"},
          {"footplant clean walk.fbx -o walk_clean.fbx --root keep", "Clean one clip without changing its root path"},
          {"footplant clean walk.bvh -o cleaned --contacts edited.json", "Clean with your own contact labels"}}},
        {Command::contacts,
         "contacts",
         "Detect when each foot is planted, and write reports without changing any clip",
         {{"footplant contacts walk.bvh", "Print the report of one clip"},
          {"footplant contacts dataset -o labels --emit npy", "Write reports and NumPy contact labels for a folder"}}},
        {Command::check,
         "check",
         "Measure foot sliding and other defects, and exit with 1 if a clip exceeds a budget",
         {{"footplant check cleaned --junit report.xml", "Check a folder in CI and write JUnit results"},
          {"footplant check walk.fbx --max-slide 0.01", "Fail if planted toes slide faster than 1 cm/s"}}},
        {Command::inspect,
         "inspect",
         "Show the takes, legs, scale and floor that were detected, and the settings in effect",
         {{"footplant inspect hero.fbx", "Show what was detected, and why"},
          {"footplant inspect hero.fbx -v", "Also list every joint, to find the names for --leg"}}},
    };
    for (CommandInfo& info : commands) {
        info.flags = flags_of(info.command);
    }
    return commands;
}

}  // namespace footplant::app
