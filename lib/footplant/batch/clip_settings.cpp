#include "footplant/batch/clip_settings.h"

#include <algorithm>

#include "footplant/io/encoding.h"
#include "footplant/io/platform.h"
#include "footplant/settings/glob.h"

namespace footplant::batch {

namespace fs = std::filesystem;

std::vector<const Assignment*> ClipSettings::assignments(const std::optional<std::string>& take) const {
    std::vector<const Assignment*> found;
    const auto add = [&](const std::vector<Assignment>& layer) {
        for (const Assignment& assignment : layer) {
            found.push_back(&assignment);
        }
    };
    const auto fits_take = [&](const std::string& glob) { return take && matches_name(glob, as_utf8(*take)); };
    for (const Rule* rule : rules) {
        if (rule->takes.empty() || std::any_of(rule->takes.begin(), rule->takes.end(), fits_take)) {
            add(rule->assignments);
        }
    }
    add(*flags);
    return found;
}

Settings ClipSettings::resolve(const std::optional<std::string>& take) const {
    Settings settings;
    for (const Assignment* assignment : assignments(take)) {
        assignment->setting->apply(assignment->words, settings);
    }
    return settings;
}

ConfigFinder::ConfigFinder(const Request& request) : request_(request), working_folder_(fs::current_path()) {
    if (!request.config.empty()) {
        given_ = std::make_shared<Config>(read_config(request.config));
    }
}

ClipSettings ConfigFinder::settings_for(const fs::path& clip, const fs::path& name) {
    const fs::path place = whole_path(clip);
    ClipSettings settings{.config = given_, .flags = &request_.settings};
    if (!given_ && !request_.no_config) {
        settings.config = nearest_config(place.parent_path());
    }
    if (!settings.config) {
        return settings;
    }
    // Globs start at the config's folder. Under --config they may also start at the input folder.
    const fs::path from_config = place.lexically_relative(whole_path(settings.config->path).parent_path());
    const bool is_below = !from_config.empty() && *from_config.begin() != "..";
    const auto fits_clip = [&](const std::string& glob) {
        return (is_below && matches_path(glob, as_utf8(from_config.generic_string()))) ||
               (given_ && matches_path(glob, as_utf8(name.generic_string())));
    };
    for (const Rule& rule : settings.config->rules) {
        if (rule.files.empty() || std::any_of(rule.files.begin(), rule.files.end(), fits_clip)) {
            settings.rules.push_back(&rule);
        }
    }
    return settings;
}

std::shared_ptr<const Config> ConfigFinder::nearest_config(const fs::path& folder) {
    const auto [entry, is_new] = by_folder_.try_emplace(folder);
    if (is_new) {
        const fs::path file = folder / "footplant.toml";
        std::error_code absent;
        if (fs::exists(fs::symlink_status(file, absent))) {
            const fs::path shorter = file.lexically_proximate(working_folder_);
            entry->second = std::make_shared<Config>(read_config(*shorter.begin() == ".." ? file : shorter));
        } else if (folder.has_relative_path()) {
            entry->second = nearest_config(folder.parent_path());
        }
    }
    return entry->second;
}

}  // namespace footplant::batch
