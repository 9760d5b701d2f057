#include "app/commands/commands.h"
#include "app/output/depfile.h"
#include "app/output/summary.h"
#include "footplant/batch/job.h"
#include "footplant/batch/orphans.h"
#include "footplant/batch/pages.h"

namespace footplant::app {

ExitCode fill_output_folder(const Request& request) {
    const Plan plan = make_plan(request);
    check_depfile_names(request, plan);
    const std::vector<FinishedJob> clips =
        run_batch(request, plan, [&](const Job& job) { return write_job(request, plan, job); });
    print_summary(request, clips, scan_output_folder(request, plan, clips));
    if (request.preview) {
        write_index(request, plan, clips);
    }
    const ExitCode code = exit_code_of(request, clips);
    write_build_files(request, plan, clips, code);
    return code;
}

ExitCode run_clean(const Request& request) {
    if (request.output.empty()) {
        throw Error(
            "clean needs -o OUT: a folder, or for one clip a file name. To clean in place, give the input as "
            "OUT and pass --overwrite");
    }
    return fill_output_folder(request);
}

}  // namespace footplant::app
