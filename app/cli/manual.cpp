#include "app/cli/manual.h"

#include <fmt/format.h>

#include <set>

#include "app/output/escape.h"
#include "footplant/batch/version.h"
#include "footplant/settings/codecs.h"

namespace footplant::app {
namespace {

using Commands = std::vector<CommandInfo>;

std::string roff(std::string_view text) {
    return escaped(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'\n', "\n.br\n"}});
}

/// The first line of its help.
std::string summary_of(const Flag& flag) {
    return flag.help.substr(0, flag.help.find('\n'));
}

Words spellings(const Flag& flag) {
    return flag.letter.empty() ? Words{"--" + flag.name} : Words{'-' + flag.letter, "--" + flag.name};
}

/// Names the commands that have `flag`, unless all do.
std::string only_in(const Flag& flag, const Commands& commands) {
    Words names;
    for (const CommandInfo& info : commands) {
        if (std::any_of(info.flags.begin(), info.flags.end(), [&](const Flag& own) { return own.name == flag.name; })) {
            names.push_back(info.name);
        }
    }
    return names.size() == commands.size() ? "" : "\nCommands: " + join(names, ", ");
}

std::string man_options(const Commands& commands) {
    std::vector<std::pair<std::string, std::string>> sections;
    std::set<std::string> listed;
    for (const CommandInfo& info : commands) {
        for (const Flag& flag : info.flags) {
            auto section = std::find_if(sections.begin(), sections.end(),
                                        [&](const auto& other) { return other.first == flag.heading; });
            if (section == sections.end()) {
                section = sections.insert(section, {flag.heading, ""});
            }
            if (listed.insert(flag.name).second) {
                section->second +=
                    fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(join(spellings(flag), ", ")),
                                roff(flag.syntax.placeholder), roff(flag.help + only_in(flag, commands)));
            }
        }
    }
    std::string text;
    for (const auto& [heading, entries] : sections) {
        text += fmt::format(".SS {}\n{}", roff(heading), entries);
    }
    return text;
}

std::string man_page(const Commands& commands) {
    std::string descriptions;
    std::string examples;
    for (const CommandInfo& info : commands) {
        descriptions += fmt::format(".TP\n.B {}\n{}\n", info.name, roff(info.help));
        for (const Example& example : info.examples) {
            examples += fmt::format(".TP\n.B {}\n{}\n", roff(example.line), roff(example.purpose));
        }
    }
    return fmt::format(R"(.TH FOOTPLANT 1 "" "footplant {}" "User Commands"
.SH NAME
footplant \- {}
.SH SYNOPSIS
\fBfootplant\fR \fICOMMAND\fR [\fIOPTIONS\fR] \fIINPUT\fR...
.SH DESCRIPTION
INPUT: {}. Results go to standard output; logs and progress go to standard error.
A clip is an animation file, a take is one animation in it, and a contact is a run of frames in which a toe or heel is planted.
Clean after retargeting, on the final skeleton, because retargeting brings sliding back.
{}.SH OPTIONS
{}.SH EXIT STATUS
{}
.SH ENVIRONMENT
.TP
.B NO_COLOR
Set to any non-empty value to turn off coloured messages.
.SH FILES
.TP
.I footplant.toml
Settings for the clips in its folder and below. Keys have the same names as the flags, and flags take precedence.
.TP
.I OUT/.footplant
Records which outputs are up to date. It is safe to delete.
.SH EXAMPLES
{})",
                       version, program_summary, input_help, descriptions, man_options(commands), roff(exit_code_help),
                       examples);
}

std::string bash_completion(const Commands& commands) {
    Words names;
    std::string flags;
    std::set<std::string> values;
    for (const CommandInfo& info : commands) {
        names.push_back(info.name);
        flags += fmt::format("            {}) words='--help", info.name);
        for (const Flag& flag : info.flags) {
            flags += " --" + flag.name;
            if (!flag.syntax.choices.empty()) {
                values.insert(
                    fmt::format("            --{}) words='{}' ;;\n", flag.name, join(flag.syntax.choices, " ")));
            }
        }
        flags += "' ;;\n";
    }
    return fmt::format(R"(# shellcheck shell=bash
_footplant() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words='{} --help --version'
    elif [[ $word == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    else
        case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _footplant footplant
)",
                       join(names, " "), flags, join({values.begin(), values.end()}, ""));
}

std::string zsh_completion(const Commands& commands) {
    const auto quoted = [](std::string_view text) {
        return escaped(text, {{'\'', "'\\''"}, {'[', "\\["}, {']', "\\]"}, {':', "\\:"}});
    };
    std::string names;
    std::string cases;
    for (const CommandInfo& info : commands) {
        names += fmt::format(" '{}:{}'", info.name, quoted(info.help));
        cases += fmt::format("    {}) _arguments '*:clip:_files'", info.name);
        for (const Flag& flag : info.flags) {
            const Syntax& syntax = flag.syntax;
            const std::string action = syntax.is_path ? "_files" : '(' + join(syntax.choices, " ") + ')';
            const std::string value = syntax.placeholder.empty() ? "" : ":value:" + action;
            for (const std::string& spelling : spellings(flag)) {
                cases += fmt::format(" \\\n        '{}{}[{}]{}'", syntax.repeats ? "*" : "", spelling,
                                     quoted(summary_of(flag)), value);
            }
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef footplant
if ((CURRENT == 2)); then
    local -a names=({})
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       names, cases);
}

std::string fish_completion(const Commands& commands) {
    const auto quoted = [](std::string_view text) { return '\'' + escaped(text, {{'\'', "\\'"}}) + '\''; };
    std::string script;
    for (const CommandInfo& info : commands) {
        script += fmt::format("complete -c footplant -n __fish_use_subcommand -f -a {} -d {}\n", info.name,
                              quoted(info.help));
        for (const Flag& flag : info.flags) {
            const Syntax& syntax = flag.syntax;
            const std::string value = syntax.is_path ? " -r" : " -x -a " + quoted(join(syntax.choices, " "));
            script += fmt::format("complete -c footplant -n '__fish_seen_subcommand_from {}' -l {}{}{} -d {}\n",
                                  info.name, flag.name, flag.letter.empty() ? "" : " -s " + flag.letter,
                                  syntax.placeholder.empty() ? "" : value, quoted(summary_of(flag)));
        }
    }
    return script;
}

}  // namespace

Words manual_kinds() {
    return {"man", "bash", "zsh", "fish"};
}

std::string manual(const std::string& kind, const Commands& commands) {
    constexpr std::array writers = {man_page, bash_completion, zsh_completion, fish_completion};
    return writers.at(parse_choice(kind, manual_kinds()))(commands);
}

}  // namespace footplant::app
