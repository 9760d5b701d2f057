#include "footplant/io/gltf/accessor.h"

#include <algorithm>
#include <limits>

#include "footplant/io/limits.h"

namespace footplant::gltf {
namespace {

std::size_t size_of(Component component) {
    if (component <= Component::uint8) {
        return 1;
    }
    return component <= Component::uint16 ? 2 : 4;
}

Component component_of(const Json& type, std::initializer_list<Component> allowed) {
    const auto component = static_cast<Component>(type.whole_below(std::numeric_limits<std::uint16_t>::max()));
    if (std::find(allowed.begin(), allowed.end(), component) == allowed.end()) {
        type.fail("is not one that glTF allows here; export the file again");
    }
    return component;
}

template <typename Integer>
float number_in(const char* bytes, bool is_normalised) {
    const auto whole = static_cast<float>(load<Integer>(bytes));
    return is_normalised ? std::max(whole / std::numeric_limits<Integer>::max(), -1.0F) : whole;
}

float decode(const char* bytes, Component component, bool is_normalised) {
    switch (component) {
        case Component::int8:
            return number_in<std::int8_t>(bytes, is_normalised);
        case Component::uint8:
            return number_in<std::uint8_t>(bytes, is_normalised);
        case Component::int16:
            return number_in<std::int16_t>(bytes, is_normalised);
        case Component::uint16:
            return number_in<std::uint16_t>(bytes, is_normalised);
        default:
            return load<float>(bytes);
    }
}

/// The start of the `length` bytes that `owner` names with `bufferView` and `byteOffset`.
const char* bytes_of(const Asset& asset, const Json& owner, std::size_t length) {
    const std::string_view view = asset.view_bytes(asset.json()["bufferViews"].at(owner["bufferView"]));
    const std::size_t offset = byte_count(owner["byteOffset"]);
    if (offset + length > view.size()) {
        owner.fail("runs past the end of its buffer view; export the file again");
    }
    return view.data() + offset;
}

}  // namespace

Accessor::Accessor(const Asset& asset, const Json& accessor, int width, Integers integers)
    : size_(accessor["count"].whole_below(limits::array_bytes / (width * sizeof(float)) + 1)),
      width_(width),
      component_(component_of(accessor["componentType"], {Component::float32, Component::int8, Component::uint8,
                                                          Component::int16, Component::uint16})),
      is_normalised_(integers == Integers::normalised || accessor["normalized"].is_true()) {
    if (accessor["type"].text() != type_name(width) || size_ == 0) {
        accessor.fail("must hold at least one " + std::string(type_name(width)) + "; export the file again");
    }
    if (component_ != Component::float32 && width != 4 && is_normalised_ && !accessor["normalized"].is_true()) {
        accessor.fail("holds integers that are not normalized, which animation may not; export the file again");
    }
    if (const Json view = accessor["bufferView"]; view.exists()) {
        const Json stride = asset.json()["bufferViews"].at(view)["byteStride"];
        stride_ = byte_count(stride) == 0 ? element_size() : byte_count(stride);
        if (stride_ < element_size()) {
            stride.fail("is less than the size of an element; export the file again");
        }
        data_ = bytes_of(asset, accessor, (size_ - 1) * stride_ + element_size());
    }
    if (const Json sparse = accessor["sparse"]; sparse.exists()) {
        read_sparse(asset, sparse);
    }
}

Accessor::Accessor(std::vector<float> floats, int width)
    : owned_(std::make_shared<const std::vector<float>>(std::move(floats))),
      size_(owned_->size() / width),
      width_(width),
      data_(reinterpret_cast<const char*>(owned_->data())),
      stride_(element_size()) {}

void Accessor::read_sparse(const Asset& asset, const Json& sparse) {
    const Json indices = sparse["indices"];
    sparse_size_ = sparse["count"].whole_below(size_ + 1);
    index_component_ = component_of(indices["componentType"], {Component::uint8, Component::uint16, Component::uint32});
    sparse_indices_ = bytes_of(asset, indices, sparse_size_ * size_of(index_component_));
    sparse_values_ = bytes_of(asset, sparse["values"], sparse_size_ * element_size());
    for (std::size_t place = 0; place < sparse_size_; ++place) {
        if (sparse_index(place) >= size_ || (place > 0 && sparse_index(place) <= sparse_index(place - 1))) {
            indices.fail("must rise, and stay below the accessor's count; export the file again");
        }
    }
}

std::size_t Accessor::element_size() const {
    return width_ * size_of(component_);
}

std::size_t Accessor::sparse_index(std::size_t place) const {
    const std::size_t size = size_of(index_component_);
    std::uint32_t index = 0;
    std::memcpy(&index, sparse_indices_ + place * size, size);
    return index;
}

const char* Accessor::find(std::size_t index) const {
    for (std::size_t low = 0, high = sparse_size_; low < high;) {
        const std::size_t middle = (low + high) / 2;
        const std::size_t found = sparse_index(middle);
        if (found == index) {
            return sparse_values_ + middle * element_size();
        }
        if (found < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return data_ == nullptr ? nullptr : data_ + index * stride_;
}

Element Accessor::at(std::size_t index, int first) const {
    Element element{};
    if (const char* bytes = find(index)) {
        for (int part = 0; part < std::min(width_ - first, 4); ++part) {
            element[part] = decode(bytes + (first + part) * size_of(component_), component_, is_normalised_);
        }
    }
    return element;
}

}  // namespace footplant::gltf
