#include "footplant/preview/packing.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "footplant/io/gltf/uri.h"

namespace footplant::preview {
namespace {

void append_varint(std::int64_t value, std::vector<Bytef>& bytes) {
    constexpr std::uint64_t more = 0x80;
    std::uint64_t zigzag = value < 0 ? -2 * value - 1 : 2 * value;
    for (; zigzag >= more; zigzag /= more) {
        bytes.push_back(static_cast<Bytef>(zigzag % more + more));
    }
    bytes.push_back(static_cast<Bytef>(zigzag));
}

std::string deflated(const std::vector<Bytef>& bytes) {
    // What repeats in these bytes is short, so a longer search gains little.
    constexpr int effort = 2;
    uLongf size = compressBound(static_cast<uLong>(bytes.size()));
    std::string result(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(result.data()), &size, bytes.data(), static_cast<uLong>(bytes.size()),
                  effort) != Z_OK) {
        throw std::bad_alloc();
    }
    result.resize(size);
    return result;
}

}  // namespace

std::int64_t in_steps(double value, double step) {
    constexpr double most = 1e14;
    return std::isfinite(value) ? std::llround(std::clamp(value / step, -most, most)) : 0;
}

std::string packed(const std::vector<Series>& all) {
    std::vector<Bytef> bytes;
    for (const Series& series : all) {
        std::int64_t last = 0;
        std::int64_t slope = 0;
        for (const std::int64_t value : series) {
            append_varint(value - last - slope, bytes);
            slope = value - last;
            last = value;
        }
    }
    const std::string uri = gltf::encode_data_uri(deflated(bytes));
    return uri.substr(uri.find(',') + 1);
}

}  // namespace footplant::preview
