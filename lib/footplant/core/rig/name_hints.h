#pragma once

#include <cstdint>
#include <string_view>

namespace footplant::rig {

/// What a word in a joint's name suggests.
enum class Word : std::uint8_t {
    leg,  ///< Any part of one.
    thigh,
    shin,
    foot,
    toe,
    heel,
    arm,        ///< Any part of one, down to the hand.
    appendage,  ///< A finger, wing, tail, ear, skirt or the like.
    helper,     ///< A twist bone, a control or a part of a rig's mechanism.
    deform,     ///< Of several copies of a bone, the one that the skin follows.
    end,        ///< Only marks where its parent ends.
    front,
    hind,
    left,
    right,
};

/// The words that a name holds. They tip a close choice, and never make one alone.
class NameHints {
public:
    NameHints() = default;
    explicit NameHints(std::string_view name);

    [[nodiscard]] bool has(Word word) const { return (words_ & (1U << static_cast<unsigned>(word))) != 0; }
    /// 1 for left, -1 for right, 0 for neither or both.
    [[nodiscard]] int side() const { return static_cast<int>(has(Word::left)) - static_cast<int>(has(Word::right)); }

private:
    unsigned words_ = 0;
};

/// `name` without a namespace or path in front, as in "mixamorig:Hips" and "Armature|Hips".
[[nodiscard]] std::string_view bare_name(std::string_view name);

}  // namespace footplant::rig
