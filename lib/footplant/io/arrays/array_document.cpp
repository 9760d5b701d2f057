#include "footplant/io/arrays/array_document.h"

#include "footplant/io/arrays/stale_keys.h"
#include "footplant/io/gaps.h"
#include "footplant/io/limits.h"
#include "footplant/io/reading.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

/// Zero if the file has none.
double stated_rate(ArrayFile& file) {
    const NpyArray* rate = file.find({"mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate"});
    if (rate != nullptr && (rate->size() != 1 || !is_sound(rate->at(0)) || rate->at(0) < 0)) {
        throw Error(rate->name() + ": it is not one frame rate; correct it, or remove it and give --fps");
    }
    return rate == nullptr ? 0 : rate->at(0);
}

}  // namespace

void Contents::add_takes(std::size_t samples, std::size_t frames, std::size_t joints, double usual_fps) {
    if (frames > limits::frames || samples * joints > limits::batch_joints) {
        throw Error(file->path().string() + ": " + std::to_string(samples) + " samples of " + std::to_string(frames) +
                    " frames are past the limits; split the array");
    }
    const NpyArray* lengths = file->find({"lengths"});
    if (lengths != nullptr && lengths->size() != samples) {
        throw Error(lengths->name() + ": it has " + std::to_string(lengths->size()) + " values for " +
                    std::to_string(samples) + " samples; give one for each");
    }
    const double stated = stated_rate(*file);
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const double length = lengths != nullptr ? lengths->at(sample) : static_cast<double>(frames);
        const bool is_empty = length == 0 && samples > 1;
        if (lengths != nullptr && !is_empty &&
            !(length >= 1 && length <= static_cast<double>(frames) && length == std::floor(length))) {
            throw Error(lengths->name() + ": the length of sample " + std::to_string(sample) +
                        " must be a whole number from 1 to " + std::to_string(frames));
        }
        takes.push_back({.name = samples > 1 ? std::to_string(sample) : file->path().stem().string(),
                         .fps = stated > 0 ? stated : usual_fps,
                         .frames = static_cast<int>(is_empty ? static_cast<double>(frames) : length),
                         .rate = stated > 0 ? Rate::stated : Rate::usual,
                         .problem = is_empty ? "its entry in 'lengths' is 0" : ""});
    }
    skeletons.resize(samples);
    padded_frames = frames;
}

void Contents::set_aside_bad_samples(const std::function<void(int sample, int frames)>& check) {
    if (takes.size() == 1) {
        return;
    }
    const std::string start = file->path().string() + ": ";
    for (const int sample : usable_takes(takes)) {
        try {
            check(sample, takes[sample].frames);
        } catch (const Error& error) {
            // A report holds no path.
            const std::string_view message = error.what();
            takes[sample].problem = message.substr(message.starts_with(start) ? start.size() : 0);
        }
    }
    if (usable_takes(takes).empty()) {
        throw Error(start + "none of its samples can be used; in the first, " + takes.front().problem);
    }
}

void Contents::bridge(int sample, int joint, const Cells& cells, bool is_rotation) {
    std::vector<Gap>& gaps = takes[sample].gaps;
    const std::size_t earlier = gaps.size();
    bridge_gaps(
        takes[sample].frames, cells.width, is_rotation ? 1 : limits::magnitude,
        [&](int frame, int value) { return cells.array->at(cells.index(frame, value)); },
        [&](FrameRange gap, int frame, int value, double stand_in) {
            if (gaps.size() == earlier || gaps.back().start != gap.start) {
                gaps.push_back({gap, joint});
                gap_cells[sample].push_back(cells);
            }
            cells.array->stand_in(cells.index(frame, value), stand_in);
        });
}

bool holds_for_most(int samples, const std::function<std::optional<bool>(int sample)>& holds) {
    constexpr int enough_votes = 9;
    int votes = 0;
    int in_favour = 0;
    std::exception_ptr failure;
    for (int sample = 0; sample < samples && votes < enough_votes; ++sample) {
        try {
            const std::optional<bool> vote = holds(sample);
            votes += vote ? 1 : 0;
            in_favour += vote.value_or(false) ? 1 : 0;
        } catch (const Error&) {
            failure = failure ? failure : std::current_exception();
        }
    }
    if (votes == 0 && failure) {
        std::rethrow_exception(failure);
    }
    return in_favour > 0 && 2 * in_favour >= votes;
}

ArrayFile Contents::open_companion(const std::filesystem::path& path) {
    companions.push_back(path);
    return {read_file(path), path};
}

ArrayDocument::ArrayDocument(Contents contents) : contents_(std::move(contents)) {
    const int first = usable_takes(contents_.takes).front();
    for (int sample = 0; sample < count(contents_.takes); ++sample) {
        if (!contents_.takes[sample].problem.empty()) {
            contents_.skeletons[sample] = contents_.skeletons[first];
        }
    }
    if (std::optional<Warning> stale = warning_of_stale_keys(*contents_.file, contents_.padded_frames)) {
        contents_.warnings.push_back(std::move(*stale));
    }
}

std::string ArrayDocument::assimp_blind_spot(const std::vector<int>& /*essential*/) const {
    return "Assimp reads no arrays";
}

std::vector<OutputFile> ArrayDocument::outputs(const std::filesystem::path& target) const {
    return {{target, [this](const ByteSink& sink) { sink(contents_.file->bytes()); }}};
}

Clip ArrayDocument::evaluate(const ClipRequest& request) const {
    const TakeInfo& take = takes().at(request.take);
    if (!take.problem.empty()) {
        throw Error(path().string() + ": sample " + take.name + " cannot be read: " + take.problem);
    }
    const std::vector<int> frames = frames_of(request, take);
    return {tabulate<double>(count(frames), [&](int i) { return frames[i] / take.fps; }),
            tracks(request.take, skeleton().with_ancestors(request.joints), frames)};
}

void ArrayDocument::apply(const Edits& edits) {
    for (const TakeEdits& take : edits.takes) {
        const std::vector<Gap>& gaps = takes().at(take.take).gaps;
        for (int i = 0; i < count(gaps); ++i) {
            const Cells& cells = contents_.gap_cells[take.take][i];
            const bool is_filled = std::ranges::count(take.filled, FrameRange(gaps[i])) > 0;
            for (int n = 0; n < gaps[i].size() * cells.width && is_filled; ++n) {
                cells.array->fill(cells.index(gaps[i].start + n / cells.width, n % cells.width));
            }
        }
        if (!take.tracks.empty()) {
            write(take);
        }
    }
}

bool is_sound(double value) {
    return std::abs(value) <= limits::magnitude;
}

std::string place_text(const NpyArray& array, std::size_t index) {
    Shape place = array.shape();
    for (auto extent = place.rbegin(); extent != place.rend(); ++extent) {
        index /= std::exchange(*extent, index % *extent);
    }
    return shape_text(place);
}

void refuse_as_blank(const NpyArray& array) {
    throw Error(array.name() + ": the sample is empty, with nothing but zeros or NaN");
}

void refuse_value(const NpyArray& array, std::size_t index) {
    throw Error(array.name() + ": the value at " + place_text(array, index) +
                " is not a usable number; fill it in, or cut the frames that have such values");
}

Vec3 vector_at(const NpyArray& array, std::size_t index, std::size_t stride) {
    Vec3 vector;
    for (int axis = 0; axis < 3; ++axis, index += stride) {
        vector[axis] = array.at(index);
        if (!is_sound(vector[axis])) {
            refuse_value(array, index);
        }
    }
    return vector;
}

void set_vector(NpyArray& array, std::size_t index, const Vec3& vector, std::size_t stride) {
    for (int axis = 0; axis < 3; ++axis) {
        array.set(index + axis * stride, vector[axis]);
    }
}

void require_floats(const NpyArray& array) {
    if (!array.is_float() || array.size() == 0) {
        throw NothingToClean(array.name() + ": an array of shape " + shape_text(array.shape()) +
                             (array.size() == 0 ? " is empty, and no motion"
                                                : " and whole numbers is no motion; if it is one, save it as float32"));
    }
}

std::unique_ptr<Document> open_arrays(const std::shared_ptr<ArrayFile>& file, ArrayOptions options) {
    if (const NpyArray* parents = file->find({"parents"}); parents != nullptr && options.parents.empty()) {
        // SMPL's table has the root's parent as the largest unsigned number.
        options.parents = tabulate<int>(
            static_cast<int>(std::min<std::size_t>(parents->size(), limits::joints + 1)),
            [&](int joint) { return is_sound(parents->at(joint)) ? static_cast<int>(parents->at(joint)) : no_joint; });
    }
    if (std::unique_ptr<Document> document = open_rotations({file}, options)) {
        return document;
    }
    const Keys position_keys = {"",         "posed_joints", "joints",   "motion",     "positions",
                                "joints3d", "smpl_joints",  "features", "keypoints3d"};
    if (NpyArray* array = file->find(position_keys); array != nullptr || file->keys().size() == 1) {
        return open_positions({file}, array != nullptr ? *array : *file->find(file->keys()), options);
    }
    std::string keys;
    for (const std::string& key : file->keys()) {
        keys += (keys.empty() ? "" : ", ") + excerpt(key);
    }
    throw NothingToClean(file->path().string() + ": it has no motion under its keys (" + keys +
                         "); save positions as 'joints', or SMPL parameters as 'poses' and 'trans'");
}

}  // namespace footplant::arrays

namespace footplant {

std::unique_ptr<Document> parse_arrays(std::string bytes, const std::filesystem::path& path,
                                       const ArrayOptions& options) {
    return arrays::open_arrays(std::make_shared<arrays::ArrayFile>(std::move(bytes), path), options);
}

}  // namespace footplant
