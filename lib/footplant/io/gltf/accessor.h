#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "footplant/io/gltf/asset.h"

namespace footplant::gltf {

/// The values of `componentType`.
enum class Component : std::uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126
};

/// Up to four numbers. Those that the accessor lacks are zero.
using Element = std::array<float, 4>;

inline constexpr int matrix_width = 16;

/// In animation glTF allows integers only as normalised ones. A mesh says which kind it has.
enum class Integers : std::uint8_t { normalised, as_stated };

/// The name in `type` of an accessor with 1, 3, 4 or 16 numbers to an element.
[[nodiscard]] constexpr std::string_view type_name(int width) {
    constexpr std::array<std::string_view, 5> names = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    return width == matrix_width ? "MAT4" : names.at(width);
}

/// An array of floats, read where it lies in its buffer: plain, interleaved, quantised or sparse. So the count that a
/// file claims costs no memory.
class Accessor {
public:
    /// Reads an element of `accessors`, which must have `width` numbers to an element. `asset` must outlive it.
    Accessor(const Asset& asset, const Json& accessor, int width, Integers integers = Integers::normalised);
    /// Holds `floats` itself.
    Accessor(std::vector<float> floats, int width);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] bool is_quantised() const { return component_ != Component::float32; }
    [[nodiscard]] Element operator[](std::size_t index) const { return at(index, 0); }
    /// The numbers of an element from its `first` on.
    [[nodiscard]] Element at(std::size_t index, int first) const;

private:
    void read_sparse(const Asset& asset, const Json& sparse);
    [[nodiscard]] std::size_t element_size() const;
    [[nodiscard]] std::size_t sparse_index(std::size_t place) const;
    /// Null for an element that is all zeros.
    [[nodiscard]] const char* find(std::size_t index) const;

    std::shared_ptr<const std::vector<float>> owned_;
    std::size_t size_ = 0;
    int width_ = 1;
    Component component_ = Component::float32;
    bool is_normalised_ = true;
    const char* data_ = nullptr;
    std::size_t stride_ = 0;
    std::size_t sparse_size_ = 0;
    Component index_component_ = Component::uint32;
    const char* sparse_indices_ = nullptr;
    const char* sparse_values_ = nullptr;
};

}  // namespace footplant::gltf
