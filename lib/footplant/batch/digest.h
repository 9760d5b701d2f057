#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "footplant/io/files.h"

namespace footplant::batch {

/// The 128-bit XXH3 of all the bytes that `produce` gives its sink, in hexadecimal.
[[nodiscard]] std::string digest_of_stream(const std::function<void(const ByteSink&)>& produce);

[[nodiscard]] std::string digest_of(std::string_view bytes);

/// Empty if the file cannot be read.
[[nodiscard]] std::string digest_of_file(const std::filesystem::path& path);

/// A hash that is the same on every machine and in every release.
[[nodiscard]] std::uint64_t stable_hash(std::string_view text);

}  // namespace footplant::batch
