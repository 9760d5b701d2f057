#include "footplant/io/arrays/feature_array.h"

namespace footplant::arrays {
namespace {

Signal statistics_in(const NdArray* array, const std::string& place, std::size_t features) {
    if (array == nullptr || array->size() != features) {
        throw Error(place + ": --mean needs an array of " + std::to_string(features) +
                    " numbers, with its std beside it");
    }
    return tabulate<double>(static_cast<int>(features), [&](int column) { return array->at(column); });
}

std::filesystem::path deviation_beside(const std::filesystem::path& mean) {
    std::string name = mean.filename().string();
    for (const auto& [word, other] : {std::pair{"mean", "std"}, {"Mean", "Std"}, {"MEAN", "STD"}}) {
        if (const std::size_t at = name.rfind(word); at != std::string::npos) {
            return mean.parent_path() / name.replace(at, std::string_view(word).size(), other);
        }
    }
    throw Error(mean.string() + ": --mean needs 'mean' in the file's name, to find the file with 'std' in its place");
}

}  // namespace

double FeatureArray::at(int sample, int frame, int column) const {
    return number_at(*array_, index_of(sample, frame, column));
}

Vec3 FeatureArray::triple(int sample, int frame, int column) const {
    return vector_at(*array_, index_of(sample, frame, column), layout_.values.stride);
}

void FeatureArray::set(int sample, int frame, int column, double value) {
    array_->set(index_of(sample, frame, column), value);
}

void FeatureArray::set_triple(int sample, int frame, int column, const Vec3& value) {
    set_vector(*array_, index_of(sample, frame, column), value, layout_.values.stride);
}

void FeatureArray::add(int sample, int frame, int column, double change) {
    if (std::abs(change) > rounding) {
        set(sample, frame, column, at(sample, frame, column) + change);
    }
}

NdArray FeatureArray::columns(std::size_t first, std::size_t end) const {
    return array_->features(first, {layout_.samples.extent, layout_.frames.extent, end - first},
                            {layout_.samples.stride, layout_.frames.stride, layout_.values.stride});
}

void FeatureArray::denormalise_if_needed(Contents& contents, const std::filesystem::path& mean, const std::string& kind,
                                         const std::function<bool()>& are_unnormalised,
                                         const std::function<bool()>& fit_statistics) {
    if (are_unnormalised()) {
        return;
    }
    const bool has_keys = mean.empty() && contents.file->key_among({"mean"});
    if (mean.empty() && !has_keys) {
        throw Error(array_->name() + ": these " + kind +
                    " features are normalised, or no motion; give --mean the mean that the model was trained with, and "
                    "keep its std beside it");
    }
    const auto statistics = [&](const std::string& key, const std::filesystem::path& path) {
        return statistics_in(has_keys ? contents.file->find({key}) : contents.companions->open(path).find({""}),
                             has_keys ? array_->name() + ": " + key : path.string(), layout_.values.extent);
    };
    Signal means = statistics("mean", mean);
    array_->denormalise(
        {std::move(means), statistics("std", has_keys ? mean : deviation_beside(mean)), layout_.values.stride});
    contents.facts.push_back({"mean", has_keys ? "given" : mean.filename().string()});
    if (!are_unnormalised() || !fit_statistics()) {
        throw Error(array_->name() + ": " + (has_keys ? "its mean" : mean.string()) +
                    " does not make a motion of these features; give --mean the one that the model was trained with");
    }
}

std::vector<std::vector<Layout>> feature_layouts(const NdArray& array, const std::string& letters) {
    // The features are the last axis, but for MDM's (C, 1, T).
    const Shape& shape = array.shape();
    const std::size_t from_end = shape.size() > 2 && shape[shape.size() - 2] == 1 ? 3 : 1;
    std::vector<std::vector<Layout>> kinds;
    for (const std::size_t features : {humanml_features, motion_streamer_features, motion_x_features}) {
        std::vector<Layout> layouts = layouts_of(array, features, false, letters);
        if (!layouts.empty() &&
            (kinds.empty() || features != motion_x_features || shape[shape.size() - from_end] == features)) {
            kinds.push_back(std::move(layouts));
        }
    }
    return kinds;
}

bool holds_for_most_takes(const Contents& contents, const std::function<bool(int sample, int frames)>& holds) {
    const std::vector<int> usable = usable_takes(contents.takes);
    return holds_for_most(count(usable), [&](int i) { return holds(usable[i], contents.takes[usable[i]].frames); });
}

}  // namespace footplant::arrays
