#include "footplant/report/labels.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "footplant/core/motion/text.h"
#include "footplant/io/encoding.h"
#include "footplant/report/names.h"
#include "footplant/report/stored_feet.h"

namespace footplant {
namespace {

using LabelJson = nlohmann::ordered_json;

[[noreturn]] void refuse_entry(const std::string& place, const std::string& problem) {
    throw Error(place + ": " + problem);
}

std::string entry_place(const std::string& list, std::size_t index) {
    return list + '[' + std::to_string(index) + ']';
}

template <typename Items>
std::string names_in(const Items& items) {
    std::string names;
    for (const auto& item : items) {
        names += (names.empty() ? "\"" : ", \"") + item.name + '"';
    }
    return names;
}

/// Null if `entry` lacks it.
const LabelJson& member_of(const LabelJson& entry, const char* key, const std::string& place) {
    static const LabelJson absent;
    if (!entry.is_object()) {
        refuse_entry(place, "expected an object in braces, as in a report that footplant wrote");
    }
    const auto member = entry.find(key);
    return member == entry.end() ? absent : *member;
}

/// A key that is one slip away from one of `known` would silently lose what it holds. Other keys are the user's own.
void refuse_misspelt_keys(const LabelJson& entry, std::initializer_list<const char*> known, const std::string& place) {
    for (const char* wanted : known) {
        const std::string_view word = wanted;
        const bool would_be_lost =
            member_of(entry, wanted, place).is_null() || word == "toe" || word == "heel" || word == "contacts";
        for (auto member = entry.begin(); would_be_lost && member != entry.end(); ++member) {
            const std::string& key = member.key();
            if (key != word && (edit_distance(key, word) <= 1 || std::ranges::is_permutation(key, word))) {
                refuse_entry(place, "unknown key \"" + key + "\"; did you mean \"" + wanted + "\"?");
            }
        }
    }
}

std::string text_member(const LabelJson& entry, const char* key, const std::string& place) {
    const LabelJson& member = member_of(entry, key, place);
    if (!member.is_null() && !member.is_string()) {
        refuse_entry(place, '"' + std::string(key) + "\" must be text in quotes");
    }
    return member.is_null() ? "" : member.get<std::string>();
}

const LabelJson& list_member(const LabelJson& entry, const char* key, const std::string& place) {
    const LabelJson& member = member_of(entry, key, place);
    if (!member.is_array()) {
        refuse_entry(place, "needs a list \"" + std::string(key) + "\", as in a report that footplant wrote");
    }
    return member;
}

int frame_member(const LabelJson& entry, const char* key, const std::string& place, int frames) {
    const LabelJson& member = member_of(entry, key, place);
    if (!member.is_number() || member.get<double>() != std::floor(member.get<double>())) {
        refuse_entry(place, '"' + std::string(key) + "\" must be a whole number of frames");
    }
    const double frame = member.get<double>();
    if (frame < 0 || frame > frames) {
        refuse_entry(place, '"' + std::string(key) + "\" is " + number_text(frame) + ", out of range for a take of " +
                                std::to_string(frames) + " frames; they count from 0, and \"end\" is exclusive");
    }
    return static_cast<int>(frame);
}

std::string frames_text(const FrameRange& range) {
    return std::to_string(range.start) + ':' + std::to_string(range.end);
}

/// The contacts under `part` of a foot, sorted, with those that touch joined.
std::vector<FrameRange> parse_contacts(const LabelJson& foot, const char* part, const std::string& place, int frames) {
    if (member_of(foot, part, place).is_null()) {
        return {};
    }
    const std::string list = place + '.' + part;
    std::vector<FrameRange> given;
    for (const LabelJson& entry : list_member(foot, part, place)) {
        const std::string here = entry_place(list, given.size());
        refuse_misspelt_keys(entry, {"start", "end"}, here);
        given.push_back({frame_member(entry, "start", here, frames), frame_member(entry, "end", here, frames)});
        if (given.back().size() <= 0) {
            refuse_entry(here, "frames " + frames_text(given.back()) + " are empty; \"end\" must be past \"start\"");
        }
    }
    std::vector<std::size_t> order(given.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](auto one, auto other) { return given[one].start < given[other].start; });
    std::vector<FrameRange> joined;
    std::size_t previous = 0;
    for (const std::size_t index : order) {
        if (joined.empty() || joined.back().end < given[index].start) {
            joined.push_back(given[index]);
        } else if (joined.back().end == given[index].start) {
            joined.back().end = given[index].end;
        } else {
            refuse_entry(entry_place(list, index), "frames " + frames_text(given[index]) + " overlap " +
                                                       frames_text(given[previous]) + " of " +
                                                       entry_place(part, previous) + "; join them or move one");
        }
        previous = index;
    }
    return joined;
}

constexpr std::array joint_keys = {"hip", "knee", "ankle", "toe"};

/// None unless they are as a report has them, since any other key is the user's own.
std::vector<std::string> parse_joints(const LabelJson& foot, const std::string& place) {
    const LabelJson& joints = member_of(foot, "joints", place);
    std::vector<std::string> names;
    for (const char* key : joint_keys) {
        if (!joints.contains(key) || !joints[key].is_string()) {
            break;
        }
        names.push_back(joints[key]);
    }
    return names;
}

using TakesByName = std::map<std::string, std::vector<int>>;

/// The index of the take that `entry` is for. A lone entry fits a lone take of any name, since a BVH's take is
/// named after its file.
int take_of_entry(const LabelJson& entry, const std::string& place, const std::vector<TakeInfo>& takes,
                  const TakesByName& by_name, bool is_lone) {
    const std::string name = text_member(entry, "name", place);
    if (is_lone && takes.size() == 1) {
        return 0;
    }
    if (!by_name.contains(name)) {
        refuse_entry(place, "unknown take \"" + name + "\"; the clip has " + names_in(takes));
    }
    const std::vector<int>& named = by_name.at(name);
    const LabelJson& index = member_of(entry, "index", place);
    const auto indexed = std::ranges::find_if(named, [&](int take) { return index == take; });
    if (named.size() > 1 && indexed == named.end()) {
        refuse_entry(place, "several takes are named \"" + name + "\"; give the \"index\" that the report has");
    }
    return named.size() > 1 ? *indexed : named.front();
}

LabelJson parse_report(std::string_view bytes, const std::string& name) {
    std::vector<std::set<std::string>> keys;  // Of each object that is open.
    const auto refuse_repeats = [&](int /*depth*/, LabelJson::parse_event_t event, const LabelJson& parsed) {
        if (event == LabelJson::parse_event_t::object_start) {
            keys.emplace_back();
        } else if (event == LabelJson::parse_event_t::object_end) {
            keys.pop_back();
        } else if (event == LabelJson::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second) {
            refuse_entry(name, "an entry has the key " + parsed.dump() + " twice; keep one");
        }
        return true;
    };
    LabelJson report;
    try {
        report = LabelJson::parse(saved_text(bytes), refuse_repeats);
    } catch (const LabelJson::exception& error) {
        const std::string message = error.what();
        refuse_entry(name, "not valid JSON:" + message.substr(message.find(']') + 1));
    }
    refuse_misspelt_keys(report, {"takes"}, name);
    const std::string schema = text_member(report, "schema", name);
    if (!schema.empty() && schema != report_schema) {
        refuse_entry(name,
                     "its schema is \"" + schema + "\", and this release reads \"" + std::string(report_schema) + '"');
    }
    return report;
}

template <typename Items>
bool has_one_named(const Items& items, const std::string& name) {
    return std::ranges::any_of(items, [&](const auto& item) { return as_utf8(item.name) == name; });
}

/// `entries`, each with the name of the one of `feet` that has its joints. If they are the clip's own feet in the
/// clip's own order, a name that differs was changed on purpose, as for a mirrored clip, and stays.
template <typename Entry>
std::vector<Entry> named_by_joints(const std::vector<Entry>& entries, const std::vector<FootResult>& feet) {
    std::vector<Entry> renamed = entries;
    bool is_same_rig = entries.size() == feet.size();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::optional<std::size_t> foot = foot_with_joints(entries[i].joints, feet);
        is_same_rig = is_same_rig && foot == i && has_one_named(feet, entries[i].name);
        if (foot) {
            renamed[i].name = as_utf8(feet[*foot].name);
        }
    }
    return is_same_rig ? entries : renamed;
}

/// Names alone do not tell feet apart if they were given when fewer legs were found, as release 0.2 did on spiders:
/// `left` is then unknown, and `front_left` may be another leg. A saved file lists every foot that there was.
template <typename Entry>
void refuse_fewer_legs(const std::vector<Entry>& entries, const std::vector<FootResult>& feet,
                       const std::string& place) {
    const auto lists = [&](const char* name) { return has_one_named(entries, name); };
    const bool lists_a_body =
        (lists("left") && lists("right") && !has_one_named(feet, "left")) ||
        (lists("front_left") && lists("front_right") && lists("hind_left") && lists("hind_right"));
    if (lists_a_body && entries.size() < feet.size()) {
        refuse_entry(
            place,
            "these labels are for " + std::to_string(entries.size()) +
                " feet and name no joints of the clip, which has " + std::to_string(feet.size()) + ": " +
                names_in(feet) +
                "; list each of those under its name, or name the legs that the labels were made for with --leg");
    }
}

/// The labels of `entries`, in the order of the `owners` that they name. Each of those is a `kind` of thing.
template <typename Entry, typename Owner>
auto labels_by_name(const std::vector<Entry>& entries, const std::vector<Owner>& owners, const std::string& kind) {
    std::vector<decltype(Entry::labels)> labels(owners.size());
    std::vector<bool> is_listed(owners.size());
    for (const Entry& listed : entries) {
        const auto owner =
            std::ranges::find_if(owners, [&](const Owner& one) { return as_utf8(one.name) == listed.name; });
        if (owner == owners.end()) {
            refuse_entry(listed.place,
                         "unknown " + kind + " \"" + listed.name + "\"; the clip has " + names_in(owners));
        }
        const auto index = owner - owners.begin();
        if (is_listed[index]) {
            refuse_entry(listed.place, kind + " \"" + listed.name + "\" is listed twice; keep one entry");
        }
        is_listed[index] = true;
        labels[index] = listed.labels;
    }
    return labels;
}

}  // namespace

ReportLabels::ReportLabels(std::string_view bytes, const std::string& name, const std::vector<TakeInfo>& takes) {
    const LabelJson report = parse_report(bytes, name);
    const LabelJson& listed = list_member(report, "takes", name);
    TakesByName by_name;
    for (int take = 0; take < std::ssize(takes); ++take) {
        by_name[as_utf8(takes[take].name)].push_back(take);
    }
    for (const LabelJson& take : listed) {
        TakeEntry entry{.place = entry_place(name + ": takes", entries_.size())};
        refuse_misspelt_keys(take, {"name", "character", "feet", "supports"}, entry.place);
        entry.character = text_member(take, "character", entry.place);
        entry.take = take_of_entry(take, entry.place, takes, by_name, listed.size() == 1 || !entry.character.empty());
        const int frames = takes[entry.take].frames;
        if (const LabelJson& count = member_of(take, "frames", entry.place); count.is_number() && count != frames) {
            refuse_entry(entry.place, "these labels are for " + count.dump() + " frames, but the take has " +
                                          std::to_string(frames) + "; if they do fit it, delete \"frames\"");
        }
        for (const LabelJson& foot : list_member(take, "feet", entry.place)) {
            const std::string place = entry_place(entry.place + ".feet", entry.feet.size());
            refuse_misspelt_keys(foot, {"name", "toe", "heel"}, place);
            entry.feet.push_back(
                {place,
                 text_member(foot, "name", place),
                 {parse_contacts(foot, "toe", place, frames), parse_contacts(foot, "heel", place, frames)},
                 parse_joints(foot, place)});
        }
        if (!member_of(take, "supports", entry.place).is_null()) {
            std::vector<SupportEntry>& supports = entry.supports.emplace();
            for (const LabelJson& support : list_member(take, "supports", entry.place)) {
                const std::string place = entry_place(entry.place + ".supports", supports.size());
                refuse_misspelt_keys(support, {"name", "contacts"}, place);
                supports.push_back(
                    {place, text_member(support, "name", place), parse_contacts(support, "contacts", place, frames)});
            }
        }
        if (!places_.emplace(std::pair{entry.take, entry.character}, entries_.size()).second) {
            refuse_entry(entry.place, "take \"" + takes[entry.take].name + "\" is listed twice; keep one entry");
        }
        entries_.push_back(std::move(entry));
    }
}

const ReportLabels::TakeEntry* ReportLabels::find(int take, const std::string& character) const {
    const auto place = places_.find({take, character});
    return place == places_.end() ? nullptr : &entries_[place->second];
}

std::optional<std::vector<FootLabels>> ReportLabels::operator()(const TakeResult& take) const {
    const TakeEntry* entry = find(take.index, as_utf8(take.character));
    if (entry == nullptr) {
        return std::nullopt;
    }
    const auto feet = named_by_joints(entry->feet, take.feet);
    if (relies_on_names(take)) {
        refuse_fewer_legs(feet, take.feet, entry->place);
    }
    return labels_by_name(feet, take.feet, "foot");
}

bool ReportLabels::relies_on_names(const TakeResult& take) const {
    const TakeEntry* entry = find(take.index, as_utf8(take.character));
    return entry != nullptr && std::ranges::any_of(entry->feet, [&](const Entry<FootLabels>& foot) {
               return !foot_with_joints(foot.joints, take.feet);
           });
}

std::optional<SupportLabels> ReportLabels::supports(const TakeResult& take) const {
    const TakeEntry* entry = find(take.index, as_utf8(take.character));
    if (entry == nullptr || !entry->supports) {
        return std::nullopt;
    }
    return labels_by_name(*entry->supports, take.supports, "support");
}

std::string ReportLabels::takes_json(const std::vector<TakeInfo>& takes, bool with_joints) const {
    const auto spans = [](const std::vector<FrameRange>& ranges) {
        LabelJson list = LabelJson::array();
        for (const FrameRange& range : ranges) {
            list.push_back({{"start", range.start}, {"end", range.end}});
        }
        return list;
    };
    LabelJson list = LabelJson::array();
    for (const TakeEntry& entry : entries_) {
        const TakeInfo& take = takes.at(entry.take);
        list.push_back({{"name", as_utf8(take.name)},
                        {"index", entry.take},
                        {"character", entry.character},
                        {"frames", take.frames},
                        {"feet", LabelJson::array()}});
        for (const auto& foot : entry.feet) {
            list.back()["feet"].push_back(
                {{"name", foot.name}, {"toe", spans(foot.labels.toe)}, {"heel", spans(foot.labels.heel)}});
            for (std::size_t joint = 0; with_joints && joint < foot.joints.size(); ++joint) {
                list.back()["feet"].back()["joints"][joint_keys.at(joint)] = foot.joints[joint];
            }
        }
        if (entry.supports) {
            LabelJson& supports = list.back()["supports"] = LabelJson::array();
            for (const SupportEntry& support : *entry.supports) {
                supports.push_back({{"name", support.name}, {"contacts", spans(support.labels)}});
            }
        }
    }
    return list.dump();
}

void ReportLabels::check_characters(const Result& result) const {
    std::map<int, std::set<std::string>> characters;  // By take.
    for (const TakeResult& take : result.takes) {
        characters[take.index].insert(as_utf8(take.character));
    }
    for (const TakeEntry& entry : entries_) {
        if (characters.contains(entry.take) && !characters[entry.take].contains(entry.character)) {
            refuse_entry(entry.place, "unknown character \"" + entry.character + "\"; `footplant inspect` lists them");
        }
    }
}

}  // namespace footplant
