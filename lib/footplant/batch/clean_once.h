#pragma once

// A report records digests of the clip that was written and of the settings that shaped it. A clip whose report
// beside it shows both is not cleaned again.

#include "footplant/batch/plan.h"
#include "footplant/io/document.h"

namespace footplant::batch {

/// Where the report of an earlier cleaning of the job's input would be.
[[nodiscard]] std::filesystem::path report_beside(const Job& job);

/// The cleanings that `report` records. None if there is no such report.
[[nodiscard]] std::vector<Result> cleanings_in(const std::filesystem::path& report);

/// The cleanings that made one job's input what it is.
class CleaningHistory {
public:
    /// `input_digest` is that of the input's bytes, and `document` the input.
    CleaningHistory(const Job& job, const Document& document, const std::string& input_digest);

    /// If the input is already cleaned with the job's settings, the result of that cleaning. Its takes are `left`,
    /// unless the job is in place and so writes the same report again.
    [[nodiscard]] std::optional<Result> lookup(Options options) const;

    /// Gives `result` the digests of the document as it is now, and the earlier cleanings that it has not overridden.
    void record(Result& result) const;

private:
    [[nodiscard]] std::string digest_of_settings(const Result* written) const;

    const Job& job_;
    const Document& document_;
    std::vector<Result> cleanings_;
};

}  // namespace footplant::batch
