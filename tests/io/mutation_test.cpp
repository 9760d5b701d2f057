// Seeded damage to each of our samples. Whatever comes of it must be read soundly, or refused by name.

#include <random>

#include "support/catch.h"
#include "support/documents.h"
#include "support/seeds.h"

namespace footplant::test {
namespace {

/// Runs for each fuzz target, shared among its seeds.
constexpr std::size_t mutations = 800;
constexpr std::size_t truncations = 400;

std::string mutated(std::string bytes, std::mt19937& random) {
    constexpr std::array<std::string_view, 8> words = {"-", "0", "9999999999", "nan",
                                                       "{", "}", "\n",         "\xFF\xFF\xFF\x7F"};
    const std::size_t at = random() % bytes.size();
    const std::size_t length = 1 + random() % 40;
    const std::string_view word = words[random() % words.size()];
    switch (random() % 6) {
        case 0:
            return bytes.erase(at, length);
        case 1:
            return bytes.insert(at, bytes.substr(random() % bytes.size(), length));
        case 2:
            return bytes.replace(at, word.size(), word);
        case 3:
            bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
            return bytes;
        default:  // Another digit keeps the syntax, and so reaches further in.
            bytes[std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1)] =
                static_cast<char>('0' + random() % 10);
            return bytes;
    }
}

TEST_CASE("Cut and mutated files are read soundly or refused by name") {
    const std::vector<Seed> all = seeds();
    std::mt19937 random(1);
    int read = 0;
    int refused = 0;
    for (const Seed& seed : all) {
        CAPTURE(seed.file_name);
        REQUIRE(exercise_document(seed.bytes, seed.file_name));
        const std::size_t share =
            std::count_if(all.begin(), all.end(), [&](const Seed& other) { return other.target == seed.target; });
        for (std::size_t trial = 0; trial < (mutations + truncations) / share; ++trial) {
            CAPTURE(trial);
            const std::string bytes = trial < mutations / share ? mutated(seed.bytes, random)
                                                                : seed.bytes.substr(0, random() % seed.bytes.size());
            REQUIRE_NOTHROW(++(exercise_document(bytes, seed.file_name) ? read : refused));
        }
    }
    CHECK(read > refused / 10);
    CHECK(refused > read / 10);
}

}  // namespace
}  // namespace footplant::test
