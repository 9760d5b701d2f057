#pragma once

// One table of settings serves the flags, the keys of footplant.toml, `inspect` and the cache.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "footplant/io/document.h"

namespace footplant {

/// The most that `check` lets pass, in the units of Measures. docs/reference/commands.md has the figures behind these.
struct Budget {
    double slide = 0.03;
    double penetration = 0.2;
    double pop = 1000;
    double support = 0.8;
    double floor_gap = 0.005;
    double past_limit = 0.001;
};

/// What to write besides the report.
struct Exports {
    bool npy = false;
    bool csv = false;
    bool curves = false;
    bool events = false;
    bool root = false;
    bool support_events = false;  ///< The events file, with those of hands, knees, elbows and the seat too.
};

/// All that a flag or a config file can set for one clip, or for one of its takes.
struct Settings {
    Options options;
    Budget budget;
    Exports exports;
    std::string contacts;  ///< The path of labels to use. Empty to detect them.
    ArrayOptions arrays;   ///< Without the legs and the rate, which are those of `options`.
    bool unity_clips = false;

    [[nodiscard]] ArrayOptions array_options() const;
};

/// The words given for one setting: a single one, unless it may be repeated.
using Words = std::vector<std::string>;

/// How the value of a flag is written.
struct Syntax {
    std::string placeholder;  ///< Stands for the value in help. Empty for a switch.
    Words choices;            ///< Words to offer in a shell's completion.
    bool repeats = false;
    bool is_path = false;
};

/// Where a setting is listed in help. Those of `config_only` have no flag.
enum class Group { solving, overrides, exchange, article, budget, arrays, robots, config_only };

struct Setting {
    std::string name;  ///< The flag without its dashes, and the key in a config file.
    std::string help;
    Group group = Group::solving;
    bool is_per_take = false;
    Syntax syntax;
    /// Throws Error, with no name in front, if the words do not fit.
    std::function<void(const Words&, Settings&)> apply;
    /// Equal values give equal text, and unequal ones unequal text.
    std::function<std::string(const Settings&)> show;
};

[[nodiscard]] const std::vector<Setting>& all_settings();

/// A value for a setting, known to fit it.
struct Assignment {
    /// Throws Error if it does not fit. `source` is a flag, or a file and a line.
    Assignment(const Setting& target, Words value, std::string source);

    const Setting* setting;
    Words words;
    std::string origin;
};

/// Text that differs whenever `settings` would make a clip come out differently.
[[nodiscard]] std::string fingerprint(const Settings& settings);

}  // namespace footplant
