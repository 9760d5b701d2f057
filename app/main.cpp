#include <array>

#include "app/batch/interrupt.h"
#include "app/cli/parse.h"
#include "app/commands/commands.h"
#include "app/output/console.h"
#include "app/process.h"

namespace footplant::app {
namespace {

ExitCode run_command_line(int argc, const char* const* argv) {
    const std::variant<Request, std::string> parsed = parse_command_line(argc, argv);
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

}  // namespace
}  // namespace footplant::app

int main(int argc, char** argv) {
    namespace app = footplant::app;
    app::tune_heap();
    app::survive_failed_writes();
    app::handle_interrupts();
    try {
        return static_cast<int>(app::run_command_line(argc, argv));
    } catch (const std::exception& error) {
        app::log(app::Level::error, error.what());
        return static_cast<int>(app::ExitCode::failed);
    }
}
