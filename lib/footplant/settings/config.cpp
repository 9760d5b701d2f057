#include "footplant/settings/config.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "footplant/io/encoding.h"
#include "footplant/io/files.h"
#include "footplant/io/text.h"
#include "footplant/settings/codecs.h"

namespace footplant {
namespace {

std::string place_in(const Config& config, const toml::source_region& source) {
    return fmt::format("{}:{}", config.path.string(), source.begin.line);
}

std::string word_of(const toml::node& value, const std::string& place) {
    switch (value.type()) {
        case toml::node_type::string:
            return value.as_string()->get();
        case toml::node_type::integer:
            return std::to_string(value.as_integer()->get());
        case toml::node_type::floating_point:
            return number_text(value.as_floating_point()->get());
        case toml::node_type::boolean:
            return value.as_boolean()->get() ? "yes" : "no";
        default:
            throw Error(place + ": expected one value: text in quotes, a number, true or false");
    }
}

Words words_of(const toml::node& value, bool may_be_list, const std::string& place) {
    if (!may_be_list || !value.is_array()) {
        return {word_of(value, place)};
    }
    Words words;
    for (const toml::node& item : *value.as_array()) {
        words.push_back(word_of(item, place));
    }
    return words;
}

Words globs_of(const toml::node& value, const std::string& place) {
    Words globs = words_of(value, true, place);
    if (globs.empty() || std::count(globs.begin(), globs.end(), "") > 0) {
        throw Error(place + ": expected a glob such as \"*_additive*\", or a list of them");
    }
    return globs;
}

/// A key may be spelled as its flag is, or with underscores. `others` are the further keys that its table allows.
const Setting& setting_for_key(std::string key, Words others, const std::string& place) {
    const std::string given = key;
    std::replace(key.begin(), key.end(), '_', '-');
    for (const Setting& setting : all_settings()) {
        if (setting.name == key) {
            return setting;
        }
        others.push_back(setting.name);
    }
    const std::string nearest = suggestion(key, others);
    throw Error(fmt::format("{}: unknown key {}{}", place, excerpt(given),
                            nearest.empty() ? "; `footplant inspect` lists the settings" : nearest));
}

Rule read_rule(const Config& config, const toml::table& table, bool is_override) {
    Rule rule;
    for (const auto& [key, value] : table) {
        const std::string place = place_in(config, key.source());
        const std::string place_and_key = fmt::format("{}: {}", place, key.str());
        if (is_override && (key == "files" || key == "takes")) {
            (key == "files" ? rule.files : rule.takes) = globs_of(value, place_and_key);
        } else if (is_override || key != "override") {
            const Setting& setting = setting_for_key(std::string(key.str()),
                                                     is_override ? Words{"files", "takes"} : Words{"override"}, place);
            if (!setting.is_per_take && table.contains("takes") && is_override) {
                throw Error(place_and_key + " applies to a whole file; move it to an [[override]] without 'takes'");
            }
            Words words = words_of(value, setting.syntax.repeats, place_and_key);
            if (setting.syntax.is_path && !words.front().empty()) {
                words.front() = (config.path.parent_path() / words.front()).string();
            }
            rule.assignments.emplace_back(setting, std::move(words), place);
        }
    }
    if (is_override && rule.files.empty() && rule.takes.empty()) {
        throw Error(place_in(config, table.source()) + ": an [[override]] needs 'files', 'takes' or both");
    }
    return rule;
}

}  // namespace

Config read_config(const std::filesystem::path& path) {
    Config config{path};
    toml::table top;
    try {
        top = toml::parse(saved_text(read_file(path)));
    } catch (const toml::parse_error& error) {
        throw Error(fmt::format("{}: not valid TOML: {}", place_in(config, error.source()), error.description()));
    }
    config.rules.push_back(read_rule(config, top, false));
    if (const toml::node* overrides = top.get("override")) {
        if (!overrides->is_array_of_tables()) {
            throw Error(place_in(config, overrides->source()) + ": begin each override with the line [[override]]");
        }
        for (const toml::node& table : *overrides->as_array()) {
            config.rules.push_back(read_rule(config, *table.as_table(), true));
        }
    }
    return config;
}

}  // namespace footplant
