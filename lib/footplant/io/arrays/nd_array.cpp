#include "footplant/io/arrays/nd_array.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstring>

#include "footplant/error.h"
#include "footplant/io/encoding.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

constexpr std::size_t too_many = limits::file_bytes + 1;

std::size_t capped_product(std::size_t one, std::size_t other) {
    return std::min(std::min(one, too_many) * std::min(other, too_many), too_many);
}

template <typename Float>
double native_at(const char* bytes) {
    Float value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

}  // namespace

std::string shape_text(const Shape& shape) {
    std::string text;
    for (const std::size_t extent : shape) {
        text += (text.empty() ? "" : ", ") + std::to_string(extent);
    }
    return '(' + text + ')';
}

std::size_t size_of(const Shape& shape) {
    std::size_t size = 1;
    for (const std::size_t extent : shape) {
        size = capped_product(size, extent);
    }
    return size;
}

Shape dense_strides(const Shape& shape, bool is_column_major) {
    Shape strides(shape.size());
    for (std::size_t step = 0, stride = 1; step < shape.size(); ++step) {
        const std::size_t axis = is_column_major ? step : shape.size() - 1 - step;
        strides[axis] = stride;
        stride *= shape[axis];
    }
    return strides;
}

std::uint64_t unsigned_from(std::string_view bytes, bool is_big_endian) {
    std::uint64_t value = 0;
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        value = value << CHAR_BIT | static_cast<unsigned char>(bytes[is_big_endian ? byte : bytes.size() - 1 - byte]);
    }
    return value;
}

std::string little_endian(std::uint64_t value, std::size_t size) {
    std::string bytes;
    for (; bytes.size() < size; value >>= CHAR_BIT) {
        bytes += static_cast<char>(value);
    }
    return bytes;
}

ValueType value_type(std::string_view name, const std::string& place) {
    constexpr std::array<std::string_view, 12> known = {"b1", "i1", "i2", "i4", "i8", "u1",
                                                        "u2", "u4", "u8", "f2", "f4", "f8"};
    if (name.empty() || std::ranges::count(known, name.substr(1)) == 0) {
        throw Error(place + ": cannot read values of type " + excerpt(name) + "; save the array as float32");
    }
    return {name[1], static_cast<std::size_t>(name[2] - '0'), name[0] == '>'};
}

std::vector<std::string> strings_in(std::string_view bytes, std::string_view name) {
    const std::size_t letter_size = name.find('U') == 1 ? sizeof(char32_t) : name.find('S') == 1 ? 1 : 0;
    const double letters = letter_size > 0 ? number_from(name.substr(2)).value_or(0) : 0;
    const std::size_t size = letters >= 1 && letters <= static_cast<double>(bytes.size())
                                 ? static_cast<std::size_t>(letters) * letter_size
                                 : 0;
    std::vector<std::string> strings;
    for (; size > 0 && bytes.size() >= size && strings.size() < limits::array_keys; bytes.remove_prefix(size)) {
        std::string& text = strings.emplace_back();
        for (std::size_t at = 0; at < size; at += letter_size) {
            const auto letter = static_cast<char32_t>(unsigned_from(bytes.substr(at, letter_size), name[0] == '>'));
            text += letter_size == 1 ? std::string(1, bytes[at]) : utf8_of(letter);
        }
        text.erase(text.find_last_not_of('\0') + 1);
    }
    return strings;
}

NdArray::NdArray(void* first, Arrangement arrangement, std::string name)
    : first_(static_cast<char*>(first)),
      arrangement_(std::move(arrangement)),
      name_(std::move(name)),
      size_(size_of(shape())),
      is_row_major_(arrangement_.strides == dense_strides(shape())) {
    if (size_ == too_many) {
        throw Error(name_ + ": the file is cut short, or an array of shape " + shape_text(shape()) +
                    " is past the limits; save it again, in parts");
    }
}

NdArray::NdArray(std::shared_ptr<Storage> storage, std::string_view bytes, Arrangement arrangement, std::string name)
    : NdArray(&storage->bytes[bytes.data() - storage->bytes.data()], std::move(arrangement), std::move(name)) {
    storage_ = std::move(storage);
    std::size_t last = 0;
    for (std::size_t axis = 0; axis < shape().size(); ++axis) {
        last += capped_product(shape()[axis] - 1, arrangement_.strides[axis]);
    }
    if (const std::size_t present = bytes.size() / type().size; size_ > 0 && last >= present) {
        throw Error(name_ + ": the file is cut short after " + std::to_string(present) +
                    " values of an array of shape " + shape_text(shape()) + "; copy or save it again");
    }
}

NdArray::NdArray(const std::vector<double>& values, const Shape& shape, std::string name)
    : NdArray(nullptr, {{}, shape, dense_strides(shape)}, std::move(name)) {
    for (const double value : values) {
        storage_->bytes += little_endian(std::bit_cast<std::uint64_t>(value), sizeof value);
    }
    first_ = storage_->bytes.data();
    is_writable_ = false;
}

std::size_t NdArray::place_of(std::size_t index) const {
    if (is_row_major_) {
        return index;
    }
    std::size_t place = 0;
    for (std::size_t axis = shape().size(); axis-- > 0; index /= shape()[axis]) {
        place += index % shape()[axis] * arrangement_.strides[axis];
    }
    return place;
}

std::size_t NdArray::feature_of(std::size_t index) const {
    return index / normalisation_.stride % normalisation_.mean.size();
}

double NdArray::at(std::size_t index) const {
    const double value = stored(index);
    if (std::isnan(value)) {
        const auto stand_in = stand_ins_.find(index);
        return stand_in == stand_ins_.end() ? value : stand_in->second;
    }
    const auto& [mean, deviation, stride] = normalisation_;
    return mean.empty() ? value : value * deviation[feature_of(index)] + mean[feature_of(index)];
}

void NdArray::fill(std::size_t index) {
    if (const auto stand_in = stand_ins_.extract(index)) {
        set(index, stand_in.mapped());
    }
}

double NdArray::stored(std::size_t index) const {
    const auto& [kind, size, is_big_endian] = type();
    const char* const bytes = first_ + place_of(index) * size;
    if (is_float() && size >= sizeof(float) && is_big_endian == (std::endian::native == std::endian::big)) {
        return size == sizeof(float) ? native_at<float>(bytes) : native_at<double>(bytes);
    }
    const std::uint64_t bits = unsigned_from({bytes, size}, is_big_endian);
    if (kind == 'i') {
        const std::size_t unused = CHAR_BIT * (sizeof bits - size);
        return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    if (!is_float()) {
        return static_cast<double>(bits);
    }
    if (size == sizeof(Eigen::half)) {
        return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits)));
    }
    return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void NdArray::set(std::size_t index, double value) {
    if (const auto stand_in = stand_ins_.find(index); stand_in != stand_ins_.end()) {
        stand_in->second = value;
        return;
    }
    if (value == at(index)) {
        return;
    }
    if (const auto& [mean, deviation, stride] = normalisation_; !mean.empty()) {
        if (!(deviation[feature_of(index)] > 0)) {
            return;
        }
        value = (value - mean[feature_of(index)]) / deviation[feature_of(index)];
    }
    storage_->is_changed = true;
    const auto& [kind, size, is_big_endian] = type();
    auto bits = std::bit_cast<std::uint64_t>(value);
    if (!is_float()) {
        bits = static_cast<std::uint64_t>(std::llround(value));
    } else if (size == sizeof(Eigen::half)) {
        bits = Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(value));
    } else if (size == sizeof(float)) {
        bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }
    char* const bytes = first_ + place_of(index) * size;
    for (std::size_t byte = 0; byte < size; ++byte) {
        bytes[is_big_endian ? size - 1 - byte : byte] = static_cast<char>(bits >> (CHAR_BIT * byte));
    }
}

std::string NdArray::dense_bytes() const {
    std::string bytes;
    for (std::size_t index = 0; index < size_; ++index) {
        bytes.append(first_ + place_of(index) * type().size, type().size);
    }
    return bytes;
}

NdArray NdArray::features(std::size_t first, Shape shape, const Shape& strides) const {
    const std::size_t end = first + shape.back();
    Shape places = strides;
    std::ranges::transform(strides, places.begin(), [&](std::size_t stride) { return place_of(stride); });
    NdArray view(first_ + first * places.back() * type().size, {type(), std::move(shape), places},
                 name_ + ": features " + std::to_string(first) + " to " + std::to_string(end - 1));
    view.storage_ = storage_;
    if (const auto& [mean, deviation, stride] = normalisation_; !mean.empty()) {
        view.normalisation_ = {{mean.data() + first, mean.data() + end},
                               {deviation.data() + first, deviation.data() + end}};
    }
    return view;
}

}  // namespace footplant::arrays
