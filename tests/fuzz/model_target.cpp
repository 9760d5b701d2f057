// The libFuzzer entry point for the model of a robot.

#include <cstdint>

#include "footplant/io/robot/model.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace footplant;
    // The parts that its includes can name lie beside it.
    const std::string path = "corpus/input.xml";
    const std::vector<GivenSole> soles = {{"FL_calf_link", {0, 0.1}, {0, 0.1}, -0.2}};
    try {
        const robot::Model model =
            robot::parse_model({data, data + size}, path, size % 4 == 0 ? soles : std::vector<GivenSole>());
        for (const Leg& leg : model.character.legs) {
            if (leg.sole.points.empty() || !model.skeleton.is_under(leg.ankle, leg.knee) ||
                !std::isfinite(model.character.scale)) {
                throw std::logic_error("a leg is a chain with a sole");
            }
        }
    } catch (const Error& error) {
        if (std::string_view(error.what()).find(": ") == std::string_view::npos) {
            throw std::logic_error("a refusal names the file");
        }
    }
    return 0;
}
