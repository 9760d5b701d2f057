// The libFuzzer entry point. It is built once for each parser, with FOOTPLANT_FUZZ_EXTENSION set to choose it, and
// FOOTPLANT_FUZZ_ROBOT to the model of a robot or to nothing.

#include <zlib.h>

#include <cstdint>
#include <cstring>

#include "support/documents.h"

namespace {

/// Nearly every mutation of a GLB would stop at the length in its header, so an even one is put right.
void mend_glb_length(std::string& bytes) {
    constexpr std::size_t place = 8;
    const auto length = static_cast<std::uint32_t>(bytes.size());
    if (bytes.starts_with("glTF") && bytes.size() >= place + sizeof length && bytes[place] % 2 == 0) {
        std::memcpy(&bytes[place], &length, sizeof length);
    }
}

/// Nor would a member of a zip get past its checksum. Those of stored members are put right, unless they are zero.
void mend_zip_checksums(std::string& bytes) {
    const auto number_at = [&](std::size_t place, std::size_t size) {
        std::uint32_t number = 0;
        std::memcpy(&number, &bytes[place], size);
        return std::size_t{number};
    };
    constexpr std::size_t entry_size = 46;
    constexpr std::size_t header_size = 30;
    for (std::size_t entry = bytes.find("PK\1\2"); entry != std::string::npos && entry + entry_size < bytes.size();
         entry = bytes.find("PK\1\2", entry + 1)) {
        const std::size_t header = number_at(entry + 42, 4);
        if (header + header_size > bytes.size() || number_at(entry + 10, 2) != 0 || number_at(entry + 16, 4) == 0) {
            continue;
        }
        const std::size_t start = header + header_size + number_at(header + 26, 2) + number_at(header + 28, 2);
        if (const std::size_t size = number_at(entry + 20, 4); start + size <= bytes.size()) {
            const auto sum =
                static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[start]), size));
            std::memcpy(&bytes[entry + 16], &sum, sizeof sum);
            std::memcpy(&bytes[header + 14], &sum, sizeof sum);
        }
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string bytes(data, data + size);
    mend_glb_length(bytes);
    mend_zip_checksums(bytes);
    // The folder does not exist, so no URI in the input leads to a file.
    footplant::test::exercise_document(bytes, "no-such-folder/input" FOOTPLANT_FUZZ_EXTENSION,
                                       {.robot = {FOOTPLANT_FUZZ_ROBOT}});
    return 0;
}
