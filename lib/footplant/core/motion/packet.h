#pragma once

// Four numbers that the processor works on together, for the few loops that take most of the time.

#include <cstring>

#include "footplant/core/motion/math.h"

// A function that is marked FOOTPLANT_KERNEL is compiled with and without AVX2, and the processor picks at start-up.
// Both do the same operations in the same order, so their results have the same bits. A kernel must not throw or
// allocate: GCC 12 cannot unwind through one.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__OPTIMIZE__) && !defined(__clang__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define FOOTPLANT_HAS_KERNELS
#define FOOTPLANT_KERNEL [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define FOOTPLANT_KERNEL
#endif

namespace footplant {

inline constexpr int packet_size = 4;

#ifdef FOOTPLANT_HAS_KERNELS
using Packet [[gnu::vector_size(packet_size * sizeof(double))]] = double;
#else
using Packet = Eigen::Array<double, packet_size, 1>;
#endif

/// Lane by lane, `then` if `value` is below `bound`, and else `otherwise`.
[[nodiscard]] inline Packet where_below(const Packet& value, const Packet& bound, const Packet& then,
                                        const Packet& otherwise) {
#ifdef FOOTPLANT_HAS_KERNELS
    return value < bound ? then : otherwise;
#else
    return (value < bound).select(then, otherwise);
#endif
}

[[nodiscard]] inline Packet packet_of(double value) {
    return Packet{value, value, value, value};
}

/// Its last lane is zero.
[[nodiscard]] inline Packet packet_of(const Vec3& vector) {
    return Packet{vector.x(), vector.y(), vector.z(), 0.0};
}

[[nodiscard]] inline Vec3 vector_of(const Packet& packet) {
    return {packet[0], packet[1], packet[2]};
}

[[nodiscard]] inline Packet load_packet(const double* values) {
    Packet packet;
    std::memcpy(static_cast<void*>(&packet), values, sizeof(packet));
    return packet;
}

inline void store_packet(double* values, const Packet& packet) {
    std::memcpy(values, static_cast<const void*>(&packet), sizeof(packet));
}

/// Asks for the memory at `place` to be brought into the cache. A processor does that by itself for only a few arrays.
inline void prefetch([[maybe_unused]] const void* place) {
#ifdef __GNUC__
    __builtin_prefetch(place);
    asm volatile("");  // GCC would drop a call that only prefetches, as having no effect.
#endif
}

[[nodiscard]] inline Packet absolute(const Packet& packet) {
    return where_below(packet, -packet, -packet, packet);
}

[[nodiscard]] inline double sum_of(const Packet& packet) {
    return (packet[0] + packet[2]) + (packet[1] + packet[3]);
}

}  // namespace footplant
