#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <tuple>

#include "app/commands/batch.h"

namespace footplant::app {

/// The flaws that a team has accepted. It names clips from its own folder, so it holds wherever `check` is run from.
class Baseline {
public:
    /// Empty if there is no such file. Throws Error if it is no baseline.
    explicit Baseline(std::filesystem::path path);

    /// Takes those of its violations out of `clip` that are listed and no worse, and counts them.
    int remove_accepted(FinishedJob& clip) const;
    /// Lists the violations of the takes that were measured. What it has on others stays, unless their file is gone.
    void update(const std::vector<FinishedJob>& clips);
    void write() const;

private:
    /// The file, the take and the character.
    using Key = std::tuple<std::string, std::string, std::string>;

    [[nodiscard]] Key key_of(const FinishedJob& clip, const TakeSummary& take) const;

    std::filesystem::path path_;
    std::filesystem::path folder_;
    std::map<Key, std::map<std::string, double>> accepted_;
};

}  // namespace footplant::app
