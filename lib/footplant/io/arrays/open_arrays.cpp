#include "footplant/io/arrays/open_arrays.h"

#include <set>

#include "footplant/io/arrays/array_document.h"
#include "footplant/io/arrays/pickle/pickle.h"
#include "footplant/io/limits.h"
#include "footplant/io/reading.h"
#include "footplant/io/robot/open_robot.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

/// The keys of a nested dictionary, without its own key in front, and the rate of the whole file.
std::map<std::string, std::string> keys_within(const Keys& keys, const std::string& dictionary) {
    std::map<std::string, std::string> within;
    for (const std::string& key : rate_keys()) {
        if (std::ranges::binary_search(keys, key)) {
            within[key] = key;
        }
    }
    for (auto key = std::ranges::lower_bound(keys, dictionary); key != keys.end() && key->starts_with(dictionary);
         ++key) {
        within[key->substr(dictionary.size())] = *key;
    }
    return within;
}

/// WHAM (Shin et al. 2024) has a dictionary for each person. Its `pose` and `trans` are in the camera's space.
std::vector<NamedClip> people_of_wham(const ArrayFile& file) {
    constexpr std::string_view world_pose = "pose_world";
    const Keys keys = file.keys();
    std::vector<NamedClip> people;
    for (const std::string& key : keys) {
        const std::string person = key.substr(0, key.rfind(key_separator) + 1);
        if (key.substr(person.size()) != world_pose || !file.key_among({person + "trans_world"})) {
            continue;
        }
        std::map<std::string, std::string> own = keys_within(keys, person);
        std::erase_if(own, [&](const auto& one) {
            const bool is_anothers = one.first.find(key_separator) != std::string::npos;
            return is_anothers || one.first == "pose" || one.first == world_pose || one.first == "trans_world";
        });
        own["poses"] = key;
        own["trans"] = person + "trans_world";
        people.push_back({person.empty() ? file.path().stem().string() : person.substr(0, person.size() - 1),
                          file.renamed(std::move(own))});
    }
    // By their numbers.
    std::ranges::stable_sort(people, {}, [](const NamedClip& person) { return person.name.size(); });
    return people;
}

/// ASAP (He et al. 2025) has a dictionary for each clip of a robot.
std::vector<NamedClip> clips_of_robot(const ArrayFile& file) {
    const Keys keys = file.keys();
    std::vector<NamedClip> clips;
    std::set<std::string> seen;
    for (const std::string& key : keys) {
        const std::string clip = key.substr(0, key.rfind(key_separator) + 1);
        if (!clip.empty() && seen.insert(clip).second && robot::holds_trajectory(file, clip)) {
            clips.push_back({clip.substr(0, clip.size() - 1), file.renamed(keys_within(keys, clip))});
        }
    }
    return clips;
}

constexpr std::string_view gvhmr_world = "smpl_params_global/";

/// GVHMR (Shen et al. 2024) has one dictionary in the world's space. The other keys stay in view to be warned of,
/// but under names that mean nothing.
ArrayFile world_of_gvhmr(const ArrayFile& file) {
    const Keys keys = file.keys();
    std::map<std::string, std::string> own = keys_within(keys, std::string(gvhmr_world));
    for (const std::string& key : keys) {
        if (!key.starts_with(gvhmr_world)) {
            own.emplace(key + key_separator, key);
        }
    }
    return file.renamed(std::move(own));
}

[[noreturn]] void refuse_keys(const ArrayFile& file) {
    constexpr int most_shown = 20;
    Keys keys = file.keys();
    for (std::string& key : keys) {
        key = key.substr(0, key.find(key_separator));
    }
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    std::string shown;
    for (int i = 0; i < std::min(count(keys), most_shown); ++i) {
        shown += (i == 0 ? "" : ", ") + excerpt(keys[i]);
    }
    throw NothingToClean(file.path().string() + ": it has no motion under its keys (" + shown +
                         (count(keys) > most_shown ? ", ..." : "") +
                         "); save positions as 'joints', or SMPL parameters as 'poses' and 'trans'");
}

std::unique_ptr<Document> open_character(const Contents& contents, ArrayOptions options) {
    ArrayFile& file = *contents.file;
    if (const NdArray* parents = file.find({"parents"}); parents != nullptr && options.parents.empty()) {
        // SMPL's table has the root's parent as the largest unsigned number.
        options.parents =
            tabulate<int>(static_cast<int>(std::min<std::size_t>(parents->size(), limits::joints + 1)), [&](int joint) {
                return is_valid_number(parents->at(joint)) ? static_cast<int>(parents->at(joint)) : no_joint;
            });
    }
    if (std::unique_ptr<Document> document = open_pose(contents, options)) {
        return document;
    }
    if (file.key_among({"poses", "smpl_poses", "pose_body", "body_pose"})) {
        return open_smpl(contents, options);
    }
    NdArray* array = file.find(
        {"", "posed_joints", "joints", "motion", "positions", "joints3d", "smpl_joints", "features", "keypoints3d"});
    const Keys keys = file.keys();
    if (array == nullptr && keys.size() == 1 && keys.front().find(key_separator) == std::string::npos) {
        array = file.find(keys);
    }
    if (array == nullptr) {
        refuse_keys(file);
    }
    return open_positions(contents, *array, options);
}

std::unique_ptr<Document> open_motion(const Contents& contents, const ArrayOptions& options) {
    const bool may_be_robot = robot::looks_like_qpos(*contents.file);
    if (robot::holds_trajectory(*contents.file) || (may_be_robot && !options.robot.model.empty())) {
        return robot::open_robot(contents, options.robot);
    }
    try {
        return open_character(contents, options);
    } catch (const Error& error) {
        if (may_be_robot) {
            throw NothingToClean(std::string(error.what()) +
                                 "; if it is a robot's trajectory, give its model with --robot");
        }
        throw;
    }
}

/// The frames that a clip seems to have, for one that cannot be read.
int apparent_frames(const ArrayFile& clip) {
    const std::optional<std::string> key = clip.key_among({"trans", "root", "joints", "qpos", "dof"});
    const Shape shape = clip.shape_of_floats(key.value_or("")).value_or(Shape());
    return static_cast<int>(std::clamp<std::size_t>(shape.empty() ? 0 : shape.front(), 1, limits::frames));
}

}  // namespace

std::unique_ptr<Document> open_clips(const std::vector<NamedClip>& clips, const ArrayOptions& options) {
    const auto companions = std::make_shared<Companions>();
    std::vector<BatchPart> parts;
    std::exception_ptr first_failure;
    for (const auto& [name, arrays] : clips) {
        options.on_sample();
        BatchPart& part = parts.emplace_back(BatchPart{.take = {.name = name, .frames = apparent_frames(arrays)}});
        try {
            part.document =
                open_motion({std::make_shared<ArrayFile>(arrays), options.on_sample, companions, true}, options);
        } catch (const UnreadablePickle&) {
            throw;
        } catch (const Error& error) {
            first_failure = first_failure ? first_failure : std::current_exception();
            part.take.problem = without_path(error.what(), arrays.path());
        }
    }
    if (std::ranges::none_of(parts, [](const BatchPart& part) { return part.document != nullptr; })) {
        std::rethrow_exception(first_failure);
    }
    return join_as_batch(std::move(parts));
}

std::unique_ptr<Document> open_arrays(const ArrayFile& file, const ArrayOptions& options) {
    if (const std::vector<NamedClip> people = people_of_wham(file); !people.empty()) {
        return open_clips(people, options);
    }
    if (const std::vector<NamedClip> clips = clips_of_robot(file); !clips.empty()) {
        return open_clips(clips, options);
    }
    const bool is_gvhmr = file.key_among({std::string(gvhmr_world) + "body_pose"}).has_value();
    return open_motion({std::make_shared<ArrayFile>(is_gvhmr ? world_of_gvhmr(file) : file), options.on_sample},
                       options);
}

}  // namespace footplant::arrays

namespace footplant {

std::unique_ptr<Document> parse_arrays(std::string bytes, const std::filesystem::path& path,
                                       const ArrayOptions& options) {
    // A folder of results also has pickles of settings and of networks, which are passed over like any other file that
    // is no motion. Those of motion have one of these among their keys.
    constexpr std::array motion_words = {"motion", "joints", "poses", "_pose", "pose_", "root_rot"};
    const bool may_be_other = has_pickle_extension(path) && std::ranges::none_of(motion_words, [&](const char* word) {
                                  return bytes.find(word) != std::string::npos;
                              });
    try {
        return arrays::open_arrays({std::move(bytes), path}, options);
    } catch (const arrays::UnreadablePickle& error) {
        if (may_be_other) {
            throw NothingToClean(error.what());
        }
        throw;
    }
}

}  // namespace footplant
