#include "app/cli/parse.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/cli/interface.h"
#include "app/cli/manual.h"
#include "app/output/escape.h"
#include "footplant/batch/version.h"
#include "footplant/io/text.h"
#include "footplant/settings/codecs.h"

namespace footplant::app {
namespace {

constexpr std::size_t help_column = 36;
constexpr std::size_t help_width = 120;

/// `help` with line breaks at spaces, so that it fits beside the names of the flags.
std::string wrapped(std::string help) {
    constexpr std::size_t room = help_width - help_column;
    for (std::size_t line = 0; line + room < help.size();) {
        std::size_t end = help.find('\n', line);
        if (end > line + room) {
            // A default stays in one piece.
            end = help.rfind(' ', line + room);
            end = help[end - 1] == ':' ? help.rfind(' ', end - 1) : end;
            help[end] = '\n';
        }
        line = end + 1;
    }
    return help;
}

std::string examples_text(const std::vector<Example>& examples) {
    std::string text = "Examples:";
    for (const Example& example : examples) {
        text += "\n  " + example.line + "\n      " + example.purpose;
    }
    return text;
}

/// From 2.5 on, CLI11 reflows a footer as a paragraph, which takes the indentation off the examples.
class HelpFormatter : public CLI::Formatter {
public:
    std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
        const std::string help = Formatter::make_help(app, std::move(name), mode);
        return help.substr(0, help.find_last_not_of('\n') + 1) + "\n\n" + app->get_footer() + '\n';
    }
    std::string make_usage(const CLI::App* app, std::string name) const override {
        return app->get_parent() == nullptr
                   ? Formatter::make_usage(app, std::move(name))
                   : "Usage: " + name + " [OPTIONS] INPUT...\n\nINPUT: " + std::string(input_help) + '\n';
    }
    std::string make_footer(const CLI::App* /*app*/) const override { return ""; }
};

std::shared_ptr<CLI::Formatter> help_formatter() {
    auto formatter = std::make_shared<HelpFormatter>();
    formatter->column_width(help_column);
    return formatter;
}

// Later releases of CLI11 read "[[aa]]" as an escape for "[a]". A null character at its end, which no argument can
// have, keeps it as it is.
Words guarded(Words words) {
    for (std::string& word : words) {
        word.append(word.ends_with("]]") ? 1 : 0, '\0');
    }
    return words;
}

Words unguarded(Words words) {
    std::ranges::for_each(words, [](std::string& word) { std::erase(word, '\0'); });
    return words;
}

void declare_command(CLI::App& program, const CommandInfo& info) {
    CLI::App& command = *program.add_subcommand(info.name, info.help);
    command.footer(examples_text(info.examples));
    // Inputs are taken from what is left over, since CLI11 would read "[a,b]" as a list. So are unknown flags.
    command.allow_extras();
    for (const Flag& flag : info.flags) {
        const std::string names = (flag.letter.empty() ? "" : '-' + flag.letter + ',') + "--" + flag.name;
        CLI::Option* option = flag.syntax.placeholder.empty()
                                  ? command.add_flag(names)->disable_flag_override()
                                  : command.add_option(names)->option_text(flag.syntax.placeholder);
        option->description(wrapped(flag.help))
            ->group(flag.heading)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
}

Request request_from(const CLI::App& command, const CommandInfo& info, const Words& after_dashes) {
    Request request{.command = info.command};
    Words flag_names;
    for (const Flag& flag : info.flags) {
        flag_names.push_back("--" + flag.name);
    }
    const Words inputs = unguarded(command.remaining());
    const auto is_flag = [](const std::string& word) {
        return word.size() > 1 && word[0] == '-' && !is_digit(word[1]);
    };
    if (const auto unknown = std::ranges::find_if(inputs, is_flag); unknown != inputs.end()) {
        const std::string flag = unknown->substr(0, unknown->find('='));
        const std::string nearest = suggestion(flag, flag_names);
        throw Error(info.name + " has no flag " + flag +
                    (nearest.empty() ? "; see footplant " + info.name + " --help" : nearest));
    }
    for (const Flag& flag : info.flags) {
        if (const Words words = unguarded(command.get_option("--" + flag.name)->results()); !words.empty()) {
            flag.apply(words, request);
        }
    }
    request.inputs.assign(inputs.begin(), inputs.end());
    request.inputs.insert(request.inputs.end(), after_dashes.begin(), after_dashes.end());
    if (request.inputs.empty() && request.files_from.empty()) {
        throw Error(info.name + " needs a clip or a folder, as in: " + info.examples.front().line);
    }
    return request;
}

[[noreturn]] void refuse_command(const Words& given, const std::vector<CommandInfo>& commands) {
    Words names;
    for (const CommandInfo& info : commands) {
        names.push_back(info.name);
    }
    const std::string nearest = given.empty() ? "" : suggestion(given.front(), names);
    throw Error("expected a command first (" + join(names, ", ") + ")" +
                (given.empty() ? "" : ", not '" + given.front() + "'") +
                (nearest.empty() ? "; see footplant --help" : nearest));
}

}  // namespace

std::variant<Request, std::string> parse_command_line(const Words& arguments) {
    const std::vector<CommandInfo> commands = all_commands();
    CLI::App program(std::string(program_summary), "footplant");
    program.formatter(help_formatter())->allow_windows_style_options(false)->allow_extras()->require_subcommand(0, 1);
    program.set_version_flag("--version", "footplant " + std::string(version));
    const CLI::Option* generate = program.add_option("--generate")
                                      ->description("Print the man page, or a completion script for a shell")
                                      ->option_text(join(manual_kinds(), "|"));
    program.add_flag("--drop")->description(
        "Clean the paths that follow into a new folder and open the preview; must come first");
    std::vector<Example> examples;
    for (const CommandInfo& info : commands) {
        declare_command(program, info);
        examples.push_back(info.examples.front());
    }
    program.footer(examples_text(examples) + "\n\nExit codes:\n  " + escaped(exit_code_help, {{'\n', "\n  "}}) +
                   "\n\nRun footplant COMMAND --help for the options of a command.");

    // All that follows "--" is input. CLI11 would take it for the end of the command.
    const auto dashes = std::ranges::find(arguments, "--");
    const Words after_dashes(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
    try {
        program.parse(guarded({std::reverse_iterator(dashes), arguments.rend() - 1}));
    } catch (const CLI::CallForHelp&) {
        return program.help();
    } catch (const CLI::CallForVersion& answer) {
        return answer.what() + std::string("\n");
    } catch (const CLI::Error& error) {
        throw Error(error.what() + std::string("; see footplant --help"));
    }
    if (generate->count() > 0) {
        return manual(generate->results().back(), commands);
    }
    for (const CommandInfo& info : commands) {
        if (program.got_subcommand(info.name) && program.remaining().empty()) {
            return request_from(*program.get_subcommand(info.name), info, after_dashes);
        }
    }
    refuse_command(unguarded(program.remaining()), commands);
}

}  // namespace footplant::app
