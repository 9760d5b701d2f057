// The libFuzzer entry point. It is built once for each parser, with FOOTPLANT_FUZZ_EXTENSION set to choose it.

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

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string bytes(data, data + size);
    mend_glb_length(bytes);
    // The folder does not exist, so no URI in the input leads to a file.
    footplant::test::exercise_document(bytes, "no-such-folder/input" FOOTPLANT_FUZZ_EXTENSION);
    return 0;
}
