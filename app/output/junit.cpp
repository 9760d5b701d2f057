#include "app/output/junit.h"

#include <fmt/format.h>

#include "app/output/escape.h"
#include "app/output/summary.h"
#include "footplant/settings/codecs.h"

namespace footplant::app {
namespace {

std::string xml_text(std::string_view text) {
    return escaped(printable(text), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

/// `verdict` is the element that says why the case did not pass, and is empty if it did.
std::string test_case(const Job& job, const std::string& name, std::string_view verdict, const std::string& message) {
    const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}")",
                                          xml_text(job.input.name.generic_string()), xml_text(name));
    if (verdict.empty()) {
        return start + "/>\n";
    }
    return fmt::format("{0}>\n      <{1} message=\"{2}\">{2}</{1}>\n    </testcase>\n", start, verdict,
                       xml_text(message));
}

}  // namespace

std::string junit_xml(const std::vector<FinishedJob>& clips) {
    Words cases;
    int failures = 0;
    std::size_t skipped = count_of(clips, Status::skipped) + count_of(clips, Status::excluded);
    for (const auto& [job, outcome] : clips) {
        if (outcome.status != Status::done) {
            cases.push_back(test_case(*job, job->input.name.filename().string(),
                                      outcome.status == Status::failed ? "error" : "skipped", outcome.message));
        }
        for (const TakeSummary& take : outcome.summary.takes) {
            const std::string name = take_label(take.name, take.character);
            if (!is_measured(take)) {
                ++skipped;
                cases.push_back(test_case(*job, name, "skipped", fmt::format("it {}", unmeasured_text)));
                continue;
            }
            Words violations;
            std::transform(take.violations.begin(), take.violations.end(), std::back_inserter(violations),
                           violation_text);
            failures += violations.empty() ? 0 : 1;
            cases.push_back(test_case(*job, name, violations.empty() ? "" : "failure", join(violations, ". ")));
        }
    }
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="footplant" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                       cases.size(), failures, count_of(clips, Status::failed), skipped, join(cases, ""));
}

}  // namespace footplant::app
