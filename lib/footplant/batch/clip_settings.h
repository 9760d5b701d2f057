#pragma once

#include <map>
#include <memory>
#include <optional>

#include "footplant/batch/request.h"
#include "footplant/settings/config.h"

namespace footplant::batch {

/// The settings of one clip: the defaults, under the rules of its config file that fit it, under the flags.
struct ClipSettings {
    std::shared_ptr<const Config> config;  ///< Null if it has none.
    std::vector<const Rule*> rules;
    const std::vector<Assignment>* flags = nullptr;

    /// What is set for the take of that name, or with none for the file as a whole. Later ones win.
    [[nodiscard]] std::vector<const Assignment*> assignments(const std::optional<std::string>& take = {}) const;
    [[nodiscard]] Settings resolve(const std::optional<std::string>& take = {}) const;
};

/// Finds the config file of each clip, and reads each file once.
class ConfigFinder {
public:
    /// `request` must outlive all that this gives out.
    explicit ConfigFinder(const Request& request);

    /// `name` is the clip's path within OUT.
    [[nodiscard]] ClipSettings settings_for(const std::filesystem::path& clip, const std::filesystem::path& name);

private:
    std::shared_ptr<const Config> nearest_config(const std::filesystem::path& folder);

    const Request& request_;
    std::filesystem::path working_folder_;
    std::shared_ptr<const Config> given_;
    std::map<std::filesystem::path, std::shared_ptr<const Config>> by_folder_;
};

}  // namespace footplant::batch
