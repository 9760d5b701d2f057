#pragma once

// A report records digests of the clip that was written and of the settings that shaped it. A clip whose report
// beside it shows both is not cleaned again.

#include "app/batch/plan.h"
#include "footplant/io/document.h"

namespace footplant::app {

/// Where the report of an earlier cleaning of the job's input would be.
[[nodiscard]] std::filesystem::path report_beside(const Job& job);

/// Of the clip alone, and the buffers that its motion is in: it holds under another name or in another folder.
[[nodiscard]] std::string digest_of_clip(const Document& document);

/// Of the settings that shape the motion and are not at their defaults, so that it holds in later releases.
[[nodiscard]] std::string digest_of_settings(const Job& job, const Document& document);

/// The result for a clip that its report shows to be cleaned already with these settings: left, with the contacts
/// and the `before` of that report. Nothing for any other clip.
[[nodiscard]] std::optional<Result> result_if_cleaned(const Job& job, Document& document, Options options);

}  // namespace footplant::app
