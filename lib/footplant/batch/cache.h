#pragma once

#include <optional>

#include "footplant/batch/outcome.h"
#include "footplant/batch/plan.h"

namespace footplant::batch {

/// What is remembered of one job: a small file in OUT/.footplant, written whole like any output. It is believed only
/// as far as the digests in it match the files on disk, so it needs no lock, and no state of it can do harm.
class CacheEntry {
public:
    /// `source` is the content of the job's input.
    CacheEntry(const Request& request, const Plan& plan, const Job& job, std::string_view source);

    /// The outcome of an earlier run with the same input, settings and labels, if its outputs are intact.
    [[nodiscard]] std::optional<Outcome> lookup() const;

    [[nodiscard]] const std::string& input_digest() const { return source_digest_; }
    /// The digests of what an earlier run wrote for the job. None if it cleaned the clip in place.
    [[nodiscard]] Words earlier_outputs() const;

    /// Writes `files`, in their order, and remembers them with `outcome`. Its other outputs are there already.
    /// `takes` are those of the input.
    void write(std::vector<OutputFile> files, const Outcome& outcome, const std::vector<TakeInfo>& takes) const;

private:
    /// Covers all that the outputs depend on, but for the clip's own files.
    [[nodiscard]] std::string key(const Words& takes) const;

    const Request& request_;
    const Job& job_;
    std::filesystem::path path_;
    std::string source_digest_;
    std::string label_digests_;
};

}  // namespace footplant::batch
