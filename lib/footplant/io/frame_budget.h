#pragma once

// FBX and glTF store keys, and are read and written as frames. A stray key must not turn a small file into hours.

#include <optional>
#include <string>
#include <vector>

#include "footplant/error.h"
#include "footplant/io/limits.h"
#include "footplant/result.h"

namespace footplant {

/// Counts the frames of a file's takes against the keys and the bytes that it has to show for them.
class FrameBudget {
public:
    explicit FrameBudget(std::size_t file_bytes);

    /// Takes the `frames` of a take whose densest curve has `keys`. If they are too many, returns what to say of it.
    [[nodiscard]] std::optional<std::string> spend(double frames, std::size_t keys);

private:
    double spare_ = limits::spare_frames;
    double left_;
};

/// A warning if most of `take` lies between two neighbours among `key_seconds`, the times of all its keys.
[[nodiscard]] std::optional<Warning> stray_key_warning(const TakeInfo& take, std::vector<double> key_seconds);

}  // namespace footplant
