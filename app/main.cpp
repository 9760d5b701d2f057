#include <array>

#include "app/cli/drop.h"
#include "app/cli/parse.h"
#include "app/commands/commands.h"
#include "app/output/console.h"
#include "footplant/batch/interrupt.h"
#include "footplant/io/platform.h"

namespace footplant::app {
namespace {

ExitCode run_command_line(const Words& arguments) {
    const std::variant<Request, std::string> parsed = parse_command_line(arguments);
    if (const auto* answer = std::get_if<std::string>(&parsed)) {
        print(*answer);
        return ExitCode::done;
    }
    const auto& request = std::get<Request>(parsed);
    if (request.quiet || request.verbose) {
        set_log_level(request.quiet ? Level::error : Level::detail);
    }
    constexpr std::array commands = {run_clean, run_contacts, run_check, run_inspect};
    return commands.at(static_cast<std::size_t>(request.command))(request);
}

ExitCode run_drop(const Words& paths) {
    const Request request = request_for_drop(paths);
    const ExitCode code = run_clean(request);
    const std::filesystem::path page = request.output / "index.html";
    log(open_page(page) ? Level::progress : Level::warning, "to see the results, open " + page.string());
    return code;
}

ExitCode run_program(const Words& arguments) {
    const std::optional<Words> dropped = dropped_paths(arguments);
    ExitCode code = ExitCode::failed;
    try {
        code = dropped ? run_drop(*dropped) : run_command_line(arguments);
    } catch (const std::exception& error) {
        log(Level::error, error.what());
    }
    if (dropped && code != ExitCode::done && has_own_console()) {
        log(Level::progress, "Press Enter to close this window.");
        static_cast<void>(std::getchar());
    }
    return code;
}

}  // namespace
}  // namespace footplant::app

int main(int argc, char** argv) {
    footplant::tune_heap();
    const std::vector<std::string> arguments = footplant::prepare_process(argc, argv);
    footplant::batch::handle_interrupts();
    return static_cast<int>(footplant::app::run_program(arguments));
}
