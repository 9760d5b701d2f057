#include "footplant/batch/digest.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "footplant/error.h"

namespace footplant::batch {

std::string digest_of_stream(const std::function<void(const ByteSink&)>& produce) {
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    produce([&](std::string_view bytes) { XXH3_128bits_update(&state, bytes.data(), bytes.size()); });
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of(std::string_view bytes) {
    return digest_of_stream([bytes](const ByteSink& sink) { sink(bytes); });
}

std::string digest_of_file(const std::filesystem::path& path) {
    try {
        return digest_of(read_file(path));
    } catch (const Error&) {
        return "";
    }
}

std::uint64_t stable_hash(std::string_view text) {
    return XXH3_64bits(text.data(), text.size());
}

}  // namespace footplant::batch
