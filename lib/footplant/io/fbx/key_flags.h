#pragma once

// The bits of KeyAttrFlags, and the meaning of the four floats of KeyAttrDataFloat.

#include <cstdint>

namespace footplant::fbx::key_flags {

inline constexpr std::uint32_t constant = 0x2;
inline constexpr std::uint32_t linear = 0x4;
inline constexpr std::uint32_t cubic = 0x8;
inline constexpr std::uint32_t automatic = 0x100;
inline constexpr std::uint32_t constant_next = 0x100;
inline constexpr std::uint32_t tcb = 0x200;
inline constexpr std::uint32_t user = 0x400;
inline constexpr std::uint32_t broken = 0x800;
inline constexpr std::uint32_t clamp = 0x1000;
inline constexpr std::uint32_t time_independent = 0x2000;
inline constexpr std::uint32_t no_overshoot = 0x4000 | time_independent;
inline constexpr std::uint32_t weighted_out = 0x1000000;
inline constexpr std::uint32_t weighted_next_in = 0x2000000;

/// The floats are the slope out of the key, the slope into the next, and the weights of both. An automatic key has
/// biases in place of slopes, and a TCB key has its tension, continuity and bias.
inline constexpr int out_slope_slot = 0;
inline constexpr int next_in_slope_slot = 1;
inline constexpr int weights_slot = 2;

/// The weights are two 16-bit integers, the outgoing one first, on this scale.
inline constexpr double weight_scale = 9999;
inline constexpr int weight_bits = 16;

}  // namespace footplant::fbx::key_flags
