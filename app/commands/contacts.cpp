#include "app/commands/batch.h"
#include "app/commands/commands.h"
#include "app/output/console.h"
#include "footplant/batch/job.h"
#include "footplant/report/report.h"

namespace footplant::app {
namespace {

ExitCode print_report(const Request& request) {
    const Plan plan = make_plan(request);
    if (plan.jobs.size() != 1 || !plan.searched_folders.empty()) {
        throw Error("contacts prints the report of one file only; for a folder or several files, give -o OUT");
    }
    const std::vector<FinishedJob> clips = run_batch(request, plan, [](const Job& job) {
        const Result result = annotate_job(job, *load_input(job));
        return Outcome{.summary = summarise(result), .printout = report_json(result)};
    });
    const Outcome& outcome = clips.front().outcome;
    if (outcome.status == Status::excluded) {
        throw Error(outcome.message + "; pass --no-config to see its contacts");
    }
    print(outcome.printout);
    return exit_code_of(request, clips);
}

}  // namespace

ExitCode run_contacts(const Request& request) {
    const Exports exports = ClipSettings{.flags = &request.settings}.resolve().exports;
    if (exports.curves) {
        throw Error(
            "--emit curves writes into the clip, and contacts writes no clips; use clean, with --strength 0 to keep "
            "the motion unchanged");
    }
    if (!request.output.empty()) {
        return fill_output_folder(request);
    }
    if (exports.npy || exports.csv || exports.events || exports.support_events || exports.root || request.preview ||
        !request.depfile.empty() || !request.stamp.empty()) {
        throw Error("--preview, --emit, --depfile and --stamp need -o OUT");
    }
    return print_report(request);
}

}  // namespace footplant::app
