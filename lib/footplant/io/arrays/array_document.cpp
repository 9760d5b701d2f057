#include "footplant/io/arrays/array_document.h"

#include "footplant/io/arrays/stale_keys.h"
#include "footplant/io/gaps.h"
#include "footplant/io/limits.h"
#include "footplant/io/reading.h"
#include "footplant/io/robot/model.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

/// Zero if the file has none.
double stated_rate(ArrayFile& file) {
    const NdArray* rate = file.find(rate_keys());
    if (rate != nullptr && (rate->size() != 1 || !is_valid_number(rate->at(0)) || rate->at(0) < 0)) {
        throw Error(rate->name() + ": it is not one frame rate; correct it, or remove it and give --fps");
    }
    return rate == nullptr ? 0 : rate->at(0);
}

}  // namespace

const Keys& rate_keys() {
    static const Keys keys = {"mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate"};
    return keys;
}

std::string without_path(std::string_view message, const std::filesystem::path& path) {
    const std::string start = path.string() + ": ";
    return std::string(message.substr(message.starts_with(start) ? start.size() : 0));
}

void require_usable(const Document& document, int take) {
    if (const TakeInfo& info = document.takes().at(take); !info.problem.empty()) {
        throw Error(document.path().string() + ": sample " + info.name + " cannot be read: " + info.problem);
    }
}

ArrayFile& Companions::open(const std::filesystem::path& path) {
    if (!files_.contains(path)) {
        files_.try_emplace(path, read_file(path), path);
        paths_.push_back(path);
    }
    return files_.at(path);
}

const SmplBody& Companions::body(const std::filesystem::path& path, int betas) {
    if (!bodies_.contains(betas)) {
        bodies_.try_emplace(betas, ArrayFile(read_file(path), path), betas);
    }
    if (std::ranges::count(paths_, path) == 0) {
        paths_.push_back(path);
    }
    return bodies_.at(betas);
}

const robot::Model& Companions::robot(const RobotOptions& options) {
    if (!robot_) {
        robot_ =
            std::make_shared<robot::Model>(robot::parse_model(read_file(options.model), options.model, options.soles));
        paths_.insert(paths_.end(), robot_->files.begin(), robot_->files.end());
    }
    return *robot_;
}

void Contents::add_takes(std::size_t samples, std::size_t frames, std::size_t joints, double usual_fps) {
    if (frames > limits::frames || samples * joints > limits::batch_joints) {
        throw Error(file->path().string() + ": " + std::to_string(samples) + " samples of " + std::to_string(frames) +
                    " frames are past the limits; split the array");
    }
    if (is_sample && samples > 1) {
        throw Error(file->path().string() + ": it is a batch of " + std::to_string(samples) +
                    " samples, where one clip is expected");
    }
    const NdArray* lengths = file->find({"lengths"});
    if (lengths != nullptr && lengths->size() != samples) {
        throw Error(lengths->name() + ": it has " + std::to_string(lengths->size()) + " values for " +
                    std::to_string(samples) + " samples; give one for each");
    }
    const double stated = stated_rate(*file);
    // Given a data set's prompts, early versions of MDM keep that set's lengths, though they make fewer frames.
    const double longest = file->key_among({"num_repetitions"}) ? static_cast<double>(frames) : limits::magnitude;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        const double length = lengths != nullptr ? std::min(lengths->at(sample), longest) : static_cast<double>(frames);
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

void Contents::mark_bad_samples(const std::function<void(int sample, int frames)>& check) {
    if (takes.size() == 1) {
        if (is_sample) {
            check(0, takes.front().frames);
        }
        return;
    }
    for (const int sample : usable_takes(takes)) {
        on_sample();
        try {
            check(sample, takes[sample].frames);
        } catch (const Error& error) {
            takes[sample].problem = without_path(error.what(), file->path());
        }
    }
    if (usable_takes(takes).empty()) {
        throw Error(file->path().string() + ": none of its samples can be used; in the first, " +
                    takes.front().problem);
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

std::vector<int> evenly_spaced(std::size_t size, int most, double phase) {
    const auto taken = static_cast<int>(std::min<std::size_t>(size, most));
    return tabulate<int>(taken,
                         [&](int i) { return static_cast<int>((i + phase) * static_cast<double>(size) / taken); });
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

ArrayDocument::ArrayDocument(Contents contents) : contents_(std::move(contents)) {
    const int first = usable_takes(contents_.takes).front();
    for (int sample = 0; sample < count(contents_.takes); ++sample) {
        if (!contents_.takes[sample].problem.empty()) {
            contents_.skeletons[sample] = contents_.skeletons[first];
        }
    }
    if (std::optional<Warning> stale =
            warning_of_stale_keys(*contents_.file, contents_.padded_frames, contents_.stale_keys)) {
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
    require_usable(*this, request.take);
    const TakeInfo& take = takes()[request.take];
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

bool is_valid_number(double value) {
    return std::abs(value) <= limits::magnitude;
}

std::string place_text(const NdArray& array, std::size_t index) {
    Shape place = array.shape();
    for (auto extent = place.rbegin(); extent != place.rend(); ++extent) {
        index /= std::exchange(*extent, index % *extent);
    }
    return shape_text(place);
}

void refuse_as_blank(const NdArray& array) {
    throw Error(array.name() + ": the sample is empty, with nothing but zeros or NaN");
}

double number_at(const NdArray& array, std::size_t index) {
    const double number = array.at(index);
    if (!is_valid_number(number)) {
        throw Error(array.name() + ": the value at " + place_text(array, index) +
                    " is not a usable number; fill it in, or cut the frames that have such values");
    }
    return number;
}

Vec3 vector_at(const NdArray& array, std::size_t index, std::size_t stride) {
    return {number_at(array, index), number_at(array, index + stride), number_at(array, index + 2 * stride)};
}

void set_vector(NdArray& array, std::size_t index, const Vec3& vector, std::size_t stride) {
    for (int axis = 0; axis < 3; ++axis) {
        array.set(index + axis * stride, vector[axis]);
    }
}

void require_floats(const NdArray& array) {
    if (!array.is_writable()) {
        throw NothingToClean(array.name() +
                             ": Python's own numbers are no motion; save it as a NumPy array of float32");
    }
    if (!array.is_float() || array.size() == 0) {
        throw NothingToClean(array.name() + ": an array of shape " + shape_text(array.shape()) +
                             (array.size() == 0 ? " is empty, and no motion"
                                                : " and whole numbers is no motion; if it is one, save it as float32"));
    }
}

}  // namespace footplant::arrays
