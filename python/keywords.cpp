#include "keywords.h"

#include "footplant/settings/codecs.h"

namespace footplant::python {
namespace {

using batch::Request;

constexpr std::array file_switches = {std::pair{"overwrite", &Request::overwrite},
                                      std::pair{"preview", &Request::preview},
                                      std::pair{"no_config", &Request::no_config}};

std::string keyword_of(std::string name) {
    std::ranges::replace(name, '-', '_');
    return name;
}

/// Sets what is no setting of a clip, but says how the call is to run.
void set_on_request(const std::string& keyword, const Words& words, Request& request) try {
    if (keyword == "jobs") {
        request.jobs = parse_count(words.front(), 1);
    } else if (keyword == "config") {
        request.config = words.front();
    }
    for (const auto& [name, field] : file_switches) {
        if (keyword == name) {
            yes_no_codec().parse(words, request.*field);
        }
    }
} catch (const Error& error) {
    throw Error(keyword + ": " + error.what());
}

}  // namespace

Keywords known_keywords(bool is_for_file) {
    Keywords known = {{"jobs", {}}};
    for (const Setting& setting : all_settings()) {
        if (setting.group != Group::budget && setting.group != Group::config_only &&
            (is_for_file || setting.group != Group::exchange)) {
            known[keyword_of(setting.name)] = setting.syntax.choices;
        }
    }
    if (is_for_file) {
        known["config"];
        for (const auto& [name, field] : file_switches) {
            known[name];
        }
    }
    return known;
}

Request request_of(const Keywords& keywords, bool is_for_file) {
    Words known;
    std::ranges::transform(known_keywords(is_for_file), std::back_inserter(known), &Keywords::value_type::first);
    Request request{.no_cache = true};
    for (const auto& [name, words] : keywords) {
        const std::string keyword = keyword_of(name);
        if (std::ranges::count(known, keyword) == 0) {
            throw UnknownKeyword("there is no setting '" + name + "' here" + suggestion(keyword, known));
        }
        const auto setting =
            std::ranges::find(all_settings(), keyword, [](const Setting& one) { return keyword_of(one.name); });
        if (words.size() != 1 && (setting == all_settings().end() || !setting->syntax.repeats)) {
            throw Error(keyword + " takes one value");
        }
        if (setting == all_settings().end()) {
            set_on_request(keyword, words, request);
        } else {
            request.settings.emplace_back(*setting, words, "--" + setting->name);
        }
    }
    return request;
}

}  // namespace footplant::python
