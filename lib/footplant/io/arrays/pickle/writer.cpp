#include "footplant/io/arrays/pickle/writer.h"

#include <limits>

#include "footplant/io/arrays/pickle/numpy_values.h"

namespace footplant::arrays {
namespace {

std::string pickled_number(std::size_t number) {
    return 'J' + little_endian(number, 4);
}

std::string pickled_tuple(const std::string& items) {
    return '(' + items + 't';
}

std::string pickled_shape(const Shape& shape) {
    std::string items;
    for (const std::size_t extent : shape) {
        items += pickled_number(extent);
    }
    return pickled_tuple(items);
}

std::string pickled_name(std::string_view name) {
    std::string lines = 'c' + std::string(name) + '\n';
    lines[lines.rfind('.')] = '\n';
    return lines;
}

std::string pickled_call(std::string_view name, const std::string& arguments) {
    return pickled_name(name) + pickled_tuple(arguments) + 'R';
}

std::string pickled_bytes(std::string_view bytes) {
    return ('B' + little_endian(bytes.size(), 4)).append(bytes);
}

constexpr const char* pickled_true = "\x88";
constexpr const char* pickled_false = "\x89";

}  // namespace

std::string pickled_text(std::string_view text) {
    return ('X' + little_endian(text.size(), 4)).append(text);
}

std::string pickled_array(const PickledValue& original, std::string_view values) {
    const PickledArray array = *array_of(original);
    const std::string unset = pickled_number(std::numeric_limits<std::size_t>::max());
    const std::string dtype =
        pickled_call("numpy.dtype", pickled_text(array.type.name.substr(1)) + pickled_false + pickled_true) +
        pickled_tuple(pickled_number(3) + pickled_text(array.type.name.substr(0, 1)) + "NNN" + unset + unset +
                      pickled_number(0)) +
        'b';
    const std::string module = original.text.starts_with("numpy._core") ? "numpy._core" : "numpy.core";
    return pickled_call(module + ".multiarray._reconstruct",
                        pickled_name("numpy.ndarray") + pickled_shape({0}) + pickled_bytes("b")) +
           pickled_tuple(pickled_number(1) + pickled_shape(array.shape) + dtype + pickled_false +
                         pickled_bytes(values)) +
           'b';
}

std::string pickled_tensor(const PickledValue& original, const std::string& key) {
    const PickledArray array = *array_of(original);
    const PickledValue& old = *array.values;
    const std::string storage =
        pickled_tuple(pickled_text("storage") + pickled_name(old.argument(1).text) + pickled_text(key) +
                      pickled_text(old.argument(3).text) + pickled_number(size_of(array.shape))) +
        'Q';
    return pickled_call(original.text, storage + pickled_number(0) + pickled_shape(array.shape) +
                                           pickled_shape(dense_strides(array.shape)) +
                                           (original.argument(4).number != 0 ? pickled_true : pickled_false) +
                                           pickled_call("collections.OrderedDict", ""));
}

}  // namespace footplant::arrays
