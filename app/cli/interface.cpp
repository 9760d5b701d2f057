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
    Flag flag = path_flag("output", "A folder that mirrors the input tree, or for one input file a file name",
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
    constexpr std::array headings = {"Solving",
                                     "Overriding a guess, or selecting",
                                     "Labels in and out",
                                     "The article's method (metres and seconds, for legs of 0.85 m)",
                                     "Budgets (for legs of 0.85 m)",
                                     "Motion arrays",
                                     "Robots"};
    const bool is_switch = setting.syntax.placeholder.empty();
    return {setting.name,
            "",
            is_switch ? setting.help : fmt::format("{} [default: {}]", setting.help, setting.show({})),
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
    add(writes,
        switch_flag("preview", "", "Write a page for each clip, where contacts can be corrected, and index.html",
                    files_heading, &Request::preview));
    add(command == Command::clean, switch_flag("overwrite", "", "Let an output replace its input, or another clip",
                                               files_heading, &Request::overwrite));
    add(writes, switch_flag("force", "", "Redo clips that are up to date", files_heading, &Request::force));
    add(writes,
        switch_flag("no-cache", "", "Neither read nor write OUT/.footplant", files_heading, &Request::no_cache));
    add(true,
        switch_flag("arrays", "", "Take the .npy, .npz, .pkl and .pt files of a folder too, even if it has other clips",
                    files_heading, &Request::arrays));
    add(true, switch_flag("strict", "", "Make a file with no animation or no legs an error, even in a folder",
                          files_heading, &Request::strict));
    add(true, path_flag("config", "Use this file, not the nearest footplant.toml above each clip", files_heading,
                        &Request::config));
    add(true, switch_flag("no-config", "", "Look for no footplant.toml", files_heading, &Request::no_config));
    add(true, {"jobs",
               "j",
               "Threads, for clips and for the takes within them [default: one per core]",
               files_heading,
               {"N"},
               parse_jobs});
    add_setting_flags(command, flags);
    add(true, path_flag("files-from", "Read more inputs from this list, one to a line; - is standard input",
                        builds_heading, &Request::files_from));
    add(true, path_flag("base", "Mirror every input from this folder, files given directly too", builds_heading,
                        &Request::base));
    add(is_build_step,
        {"shard", "", "Do only the I-th of N parts of the inputs, from 1", builds_heading, {"I/N"}, parse_shard});
    add(is_build_step,
        path_flag("depfile", "Write what was read here, for Make or Ninja", builds_heading, &Request::depfile));
    add(is_build_step, path_flag("stamp", "Touch this file on success, and make it the depfile's target",
                                 builds_heading, &Request::stamp));
    add(command == Command::check,
        path_flag("junit", "Write the results here as JUnit XML", builds_heading, &Request::junit));
    add(command == Command::check, path_flag("baseline", "Pass the takes listed here, unless they have got worse",
                                             builds_heading, &Request::baseline));
    add(command == Command::check, path_flag("write-baseline", "List here what is over budget today, and pass it",
                                             builds_heading, &Request::write_baseline));
    add(true, switch_flag("json", "", "Print the results as JSON", messages_heading, &Request::json));
    add(true, switch_flag("quiet", "q", "Print no progress, warnings or table", messages_heading, &Request::quiet));
    add(true, switch_flag("verbose", "v", "Print every clip and every warning", messages_heading, &Request::verbose));
    return flags;
}

}  // namespace

std::vector<CommandInfo> all_commands() {
    std::vector<CommandInfo> commands = {
        {Command::clean,
         "clean",
         "Take the sliding out of clips, and write each with its contact report",
         {{"footplant clean clips -o cleaned", "Every clip under a folder; a rerun redoes only what changed"},
          {"footplant clean walk.fbx -o walk_clean.fbx --root keep", "One clip, with its root path untouched"},
          {"footplant clean walk.bvh -o cleaned --contacts edited.json", "With contacts that you corrected"}}},
        {Command::contacts,
         "contacts",
         "Find foot contacts and write only the reports",
         {{"footplant contacts walk.bvh", "Print one report"},
          {"footplant contacts dataset -o labels --emit npy", "Reports and NumPy labels for a folder"}}},
        {Command::check,
         "check",
         "Measure support, slide, penetration, knee pop and a robot's limits, and exit 1 if a clip is over budget",
         {{"footplant check cleaned --junit report.xml", "A gate for CI"},
          {"footplant check walk.fbx --max-slide 0.01", "Allow 1 cm/s"}}},
        {Command::inspect,
         "inspect",
         "Show what footplant sees: takes, legs, scale, floor and settings",
         {{"footplant inspect hero.fbx", "What was guessed, and why"},
          {"footplant inspect hero.fbx -v", "With every joint, for use with --leg"}}},
    };
    for (CommandInfo& info : commands) {
        info.flags = flags_of(info.command);
    }
    return commands;
}

}  // namespace footplant::app
