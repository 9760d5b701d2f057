#include "footplant/io/arrays/array_file.h"

#include <algorithm>

#include "footplant/io/document.h"

namespace footplant::arrays {

ArrayFile::ArrayFile(std::string bytes, const std::filesystem::path& path)
    : ArrayFile(open_container(std::move(bytes), path.string(), has_pickle_extension(path)), path) {}

ArrayFile::ArrayFile(std::shared_ptr<Container> container, std::filesystem::path path)
    : path_(std::move(path)), container_(std::move(container)) {
    for (const std::string& key : container_->keys()) {
        stored_keys_[key] = key;
    }
}

ArrayFile::ArrayFile(std::map<std::string, NdArray> arrays, std::filesystem::path name)
    : path_(std::move(name)), arrays_(std::move(arrays)) {
    for (const auto& [key, array] : arrays_) {
        stored_keys_[key] = key;
    }
}

ArrayFile ArrayFile::renamed(std::map<std::string, std::string> stored_keys) const {
    ArrayFile view(std::map<std::string, NdArray>(), path_);
    view.container_ = container_;
    view.stored_keys_ = std::move(stored_keys);
    return view;
}

ArrayFile ArrayFile::with(const std::map<std::string, NdArray>& arrays) const {
    ArrayFile view = *this;
    for (const auto& [key, array] : arrays) {
        view.stored_keys_[key] = key;
        view.arrays_.insert_or_assign(key, array);
    }
    return view;
}

Keys ArrayFile::keys() const {
    Keys keys;
    std::ranges::transform(stored_keys_, std::back_inserter(keys), [](const auto& key) { return key.first; });
    return keys;
}

std::optional<std::string> ArrayFile::key_among(const Keys& wanted) const {
    const auto key = std::ranges::find_if(wanted, [&](const std::string& one) { return stored_keys_.contains(one); });
    return key == wanted.end() ? std::nullopt : std::optional(*key);
}

NdArray* ArrayFile::find(const Keys& wanted) {
    const std::optional<std::string> key = key_among(wanted);
    if (key && !is_read(*key)) {
        arrays_.emplace(*key, container_->read(stored_keys_.at(*key)));
    }
    return key ? &arrays_.at(*key) : nullptr;
}

Keys ArrayFile::texts(const Keys& wanted) const {
    const std::optional<std::string> key = key_among(wanted);
    return key && container_ && !is_read(*key) ? container_->texts(stored_keys_.at(*key)) : Keys();
}

std::optional<Shape> ArrayFile::shape_of_floats(const std::string& key) const {
    if (is_read(key)) {
        return arrays_.at(key).is_float() ? std::optional(arrays_.at(key).shape()) : std::nullopt;
    }
    return stored_keys_.contains(key) ? container_->shape_of_floats(stored_keys_.at(key)) : std::nullopt;
}

}  // namespace footplant::arrays
