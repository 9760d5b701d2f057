#include "footplant/io/arrays/pickle/numpy_values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "footplant/io/limits.h"

namespace footplant::arrays {
namespace {

std::optional<std::size_t> count_in(const PickledValue& value) {
    const bool is_count = value.kind == PickledValue::Kind::number && value.number >= 0 &&
                          value.number <= limits::file_bytes && value.number == std::floor(value.number);
    return is_count ? std::optional(static_cast<std::size_t>(value.number)) : std::nullopt;
}

std::optional<PickledArray> dense_array(const PickledValue& dtype, const std::optional<Shape>& shape,
                                        bool is_column_major, const PickledValue& values) {
    const std::optional<PickledType> type = type_of(dtype);
    if (!type || !shape) {
        return std::nullopt;
    }
    return PickledArray{*type, *shape, dense_strides(*shape, is_column_major),
                        values.calls("_codecs.encode") ? &values.argument(0) : &values};
}

/// Protocol 5's form. Since NumPy 2.3 it may give the axes in the order of memory, and how to transpose them.
std::optional<PickledArray> array_from_buffer(const PickledValue& value) {
    std::optional<PickledArray> stored =
        dense_array(value.argument(1), shape_in(value.argument(2)), value.argument(3).text == "F", value.argument(0));
    const std::optional<Shape> axes = shape_in(value.argument(4));
    if (!stored || !axes || value.argument(3).text != "K") {
        return stored;
    }
    PickledArray array{stored->type, {}, {}, stored->values};
    for (const std::size_t axis : *axes) {
        if (axes->size() != stored->shape.size() || axis >= axes->size() || std::ranges::count(*axes, axis) > 1) {
            return std::nullopt;
        }
        array.shape.push_back(stored->shape[axis]);
        array.strides.push_back(stored->strides[axis]);
    }
    return array;
}

std::optional<PickledArray> tensor_of(const PickledValue& value) {
    constexpr auto types = std::to_array<std::pair<std::string_view, const char*>>({{"torch.DoubleStorage", "<f8"},
                                                                                    {"torch.FloatStorage", "<f4"},
                                                                                    {"torch.HalfStorage", "<f2"},
                                                                                    {"torch.LongStorage", "<i8"},
                                                                                    {"torch.IntStorage", "<i4"},
                                                                                    {"torch.ShortStorage", "<i2"},
                                                                                    {"torch.CharStorage", "|i1"},
                                                                                    {"torch.ByteStorage", "|u1"},
                                                                                    {"torch.BoolStorage", "|b1"}});
    const PickledValue& storage = value.argument(0);
    const std::optional<std::size_t> first = count_in(value.argument(1));
    const std::optional<Shape> shape = shape_in(value.argument(2));
    const std::optional<Shape> strides = shape_in(value.argument(3));
    if (storage.kind != PickledValue::Kind::storage || storage.argument(1).kind != PickledValue::Kind::name || !first ||
        !shape || !strides || shape->size() != strides->size()) {
        return std::nullopt;
    }
    const std::string_view name = storage.argument(1).text;
    const auto type = std::ranges::find_if(types, [&](const auto& one) { return one.first == name; });
    const PickledType stored{std::string(type == types.end() ? name : type->second)};
    return PickledArray{stored, *shape, *strides, &storage, *first};
}

}  // namespace

std::optional<PickledType> type_of(const PickledValue& dtype) {
    constexpr std::size_t size_at = 5;
    constexpr std::size_t flags_at = 7;
    constexpr std::size_t longest_name = 20;
    const std::string_view name = dtype.argument(0).text.substr(0, longest_name);
    if (!dtype.calls("numpy.dtype") || name.empty()) {
        return std::nullopt;
    }
    PickledType type{std::string(dtype.state_at(1).text.substr(0, 1)).append(name)};
    std::uint8_t size_in_name = 0;
    std::from_chars(name.data() + 1, name.data() + name.size(), size_in_name);
    type.size = count_in(dtype.state_at(size_at)).value_or(size_in_name);
    type.has_objects = count_in(dtype.state_at(flags_at)).value_or(0) % 2 == 1;
    return type;
}

std::optional<Shape> shape_in(const PickledValue& tuple) {
    if (tuple.kind != PickledValue::Kind::sequence || tuple.items.size() > limits::nesting) {
        return std::nullopt;
    }
    Shape shape;
    for (const PickledValue* item : tuple.items) {
        const std::optional<std::size_t> extent = count_in(*item);
        if (!extent) {
            return std::nullopt;
        }
        shape.push_back(*extent);
    }
    return shape;
}

std::optional<PickledArray> array_of(const PickledValue& value) {
    if (value.calls("._reconstruct")) {
        return dense_array(value.state_at(2), shape_in(value.state_at(1)), value.state_at(3).number != 0,
                           value.state_at(4));
    }
    if (value.calls(".scalar")) {
        return dense_array(value.argument(0), Shape(), false, value.argument(1));
    }
    if (value.calls("NumpyArrayWrapper")) {
        return dense_array(value.state_at("dtype"), shape_in(value.state_at("shape")),
                           value.state_at("order").text == "F", value);
    }
    if (value.calls("._frombuffer")) {
        return array_from_buffer(value);
    }
    return value.calls("._rebuild_tensor_v2") ? tensor_of(value) : std::nullopt;
}

const PickledValue* unwrapped(const PickledValue* value) {
    const std::optional<PickledArray> array = array_of(*value);
    return array && array->type.has_objects && array->values->items.size() == 1 ? array->values->items.front() : value;
}

}  // namespace footplant::arrays
