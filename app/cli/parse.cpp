#include "app/cli/parse.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/cli/interface.h"
#include "app/cli/manual.h"
#include "app/settings/codecs.h"
#include "app/version.h"

namespace footplant::app {
namespace {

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
    std::string make_footer(const CLI::App* /*app*/) const override { return ""; }
};

std::shared_ptr<CLI::Formatter> help_formatter() {
    constexpr std::size_t help_column = 40;
    auto formatter = std::make_shared<HelpFormatter>();
    formatter->column_width(help_column);
    return formatter;
}

void declare_command(CLI::App& program, const CommandInfo& info) {
    CLI::App& command = *program.add_subcommand(info.name, info.help);
    command.footer(examples_text(info.examples));
    // What is left over is sorted out in `request_from`, which can suggest a flag.
    command.allow_extras();
    command.add_option("INPUT")
        ->description(std::string(input_help))
        ->expected(0, -1)
        ->allow_extra_args()
        ->type_name("");
    for (const Flag& flag : info.flags) {
        const std::string names = (flag.letter.empty() ? "" : '-' + flag.letter + ',') + "--" + flag.name;
        CLI::Option* option = flag.syntax.placeholder.empty()
                                  ? command.add_flag(names)->disable_flag_override()
                                  : command.add_option(names)->option_text(flag.syntax.placeholder);
        option->description(flag.help)->group(flag.heading)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
}

Request request_from(const CLI::App& command, const CommandInfo& info, const Words& after_dashes) {
    Request request{.command = info.command};
    Words flag_names;
    for (const Flag& flag : info.flags) {
        flag_names.push_back("--" + flag.name);
    }
    if (const Words unknown = command.remaining(); !unknown.empty()) {
        const std::string flag = unknown.front().substr(0, unknown.front().find('='));
        const std::string nearest = suggestion(flag, flag_names);
        throw Error(info.name + " has no flag " + flag +
                    (nearest.empty() ? "; see footplant " + info.name + " --help" : nearest));
    }
    for (const Flag& flag : info.flags) {
        if (const Words& words = command.get_option("--" + flag.name)->results(); !words.empty()) {
            flag.apply(words, request);
        }
    }
    const Words& inputs = command.get_option("INPUT")->results();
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

std::variant<Request, std::string> parse_command_line(int argc, const char* const* argv) {
    const std::vector<CommandInfo> commands = all_commands();
    CLI::App program(std::string(program_summary), "footplant");
    program.formatter(help_formatter())->allow_windows_style_options(false)->allow_extras()->require_subcommand(0, 1);
    program.set_version_flag("--version", "footplant " + std::string(version));
    const CLI::Option* generate = program.add_option("--generate")
                                      ->description("Print the man page, or a shell's completion script")
                                      ->option_text(join(manual_kinds(), "|"));
    std::vector<Example> examples;
    for (const CommandInfo& info : commands) {
        declare_command(program, info);
        examples.push_back(info.examples.front());
    }
    program.footer(examples_text(examples) + "\n\nExit codes: " + std::string(exit_code_help));

    // All that follows "--" is input. CLI11 would take it for the end of the command.
    const char* const* dashes = std::find(argv, argv + argc, std::string_view("--"));
    const Words after_dashes(dashes == argv + argc ? dashes : dashes + 1, argv + argc);
    try {
        program.parse(static_cast<int>(dashes - argv), argv);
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
    refuse_command(program.remaining(), commands);
}

}  // namespace footplant::app
