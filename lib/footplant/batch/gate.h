#pragma once

// Decides what a run may replace. Every file that it writes for the user is put to this first.

#include <map>
#include <mutex>

#include "footplant/batch/path_resolver.h"
#include "footplant/batch/request.h"
#include "footplant/io/files.h"

namespace footplant::batch {

struct Job;

/// Its members throw Error, with the way out, for what must not be replaced. They may be called from several threads.
class WriteGate {
public:
    /// Learns all that `jobs` read, and marks those that replace their input. Refuses outputs that land on an input,
    /// and a stamp, depfile or JUnit report that lands on anything but its like. `request` must outlive it.
    WriteGate(const Request& request, std::vector<Job>& jobs);

    /// Those of the job's `files` that are to be written. `source` is its input's digest, and `cached` are the digests
    /// of its earlier outputs that the cache knows.
    [[nodiscard]] std::vector<OutputFile> approve(const Job& job, std::vector<OutputFile> files,
                                                  const std::string& source, const Words& cached);

private:
    void add_input(const std::filesystem::path& path);
    void check_run_files();
    /// Refuses a `file` that is an input, unless it is the job's own labels. Returns whether it is those.
    [[nodiscard]] bool check_against_inputs(const Job& job, const std::filesystem::path& file);
    // `digest` is that of the file that would be replaced.
    void check_clip(const Job& job, const std::string& digest, const std::string& source, const Words& cached) const;
    void check_companion(const Job& job, const std::filesystem::path& copy, const std::string& digest,
                         const Words& cached);
    /// The glTF files that refer to `file`, in its folder and those above.
    [[nodiscard]] std::vector<std::filesystem::path> users_of(const std::filesystem::path& file);

    const Request& request_;
    std::mutex mutex_;
    PathResolver paths_;
    std::unordered_multimap<std::string, std::filesystem::path> inputs_;  ///< By location.
    /// By folder, and then by the location of a file that they refer to.
    std::map<std::filesystem::path, std::multimap<std::string, std::filesystem::path>> scenes_;
};

}  // namespace footplant::batch
