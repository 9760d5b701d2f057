#include "footplant/core/rig/name_hints.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "footplant/core/motion/text.h"

namespace footplant::rig {
namespace {

constexpr unsigned bit(Word word) {
    return 1U << static_cast<unsigned>(word);
}

using Entry = std::pair<std::string_view, unsigned>;

/// Whole words, separated by spaces. "Hip" is left out: it is the pelvis, the thigh or the bone between them.
constexpr std::array vocabulary = {
    Entry{"leg legs bein jambe pierna perna gamba", bit(Word::leg)},
    Entry{"thigh upleg upperleg femur oberschenkel cuisse muslo coxa coscia", bit(Word::leg) | bit(Word::thigh)},
    Entry{"shin calf knee lowleg loleg lowerleg tibia unterschenkel knie genou rodilla joelho ginocchio",
          bit(Word::leg) | bit(Word::shin)},
    Entry{"foot ankle fuss pied cheville pie tobillo piede", bit(Word::leg) | bit(Word::foot)},
    Entry{"toe toes toebase ball zeh zehen orteil orteils", bit(Word::toe)},
    Entry{"heel", bit(Word::heel)},
    Entry{"arm uparm upperarm forearm lowerarm elbow hand palm wrist shldr humerus radius", bit(Word::arm)},
    Entry{"finger thumb index middle ring pinky wing tail ear hair skirt dress coat cape cloak cloth antenna tentacle "
          "fin flipper lip brow eyelid tongue",
          bit(Word::appendage)},
    Entry{"twist roll ik fk ctrl control pole target mch org tweak share helper corrective socket offset pivot",
          bit(Word::helper)},
    Entry{"def deform", bit(Word::deform)},
    Entry{"end nub tip site", bit(Word::end)},
    Entry{"front foreleg", bit(Word::front)},
    Entry{"hind back rear hindleg", bit(Word::hind)},
    Entry{"l left lf lt links gauche izq izquierda izquierdo esquerda esquerdo sinistra sinistro", bit(Word::left)},
    Entry{"r right rt rechts droit droite der derecha derecho direita direito destra destro", bit(Word::right)},
};

/// Japanese and Chinese names have no breaks between their words. These are UTF-8.
constexpr std::array ideographs = {
    Entry{"左", bit(Word::left)},
    Entry{"右", bit(Word::right)},
    Entry{"足 腿", bit(Word::leg)},
    Entry{"ひざ 膝", bit(Word::shin)},
    Entry{"足首", bit(Word::foot)},
    Entry{"つま先 足先", bit(Word::toe)},
    Entry{"腕 ひじ 手首", bit(Word::arm)},
    Entry{"ＩＫ 捩", bit(Word::helper)},
    Entry{"指 髪 スカート", bit(Word::appendage)},
    // MikuMikuDance skins to the copies of its leg bones that end in D.
    Entry{"足D ひざD 足首D", bit(Word::deform)},
};

/// Sides that are joined to the next word, as in "lfemur".
constexpr std::array side_prefixes = {
    Entry{"left", bit(Word::left)},
    Entry{"right", bit(Word::right)},
    Entry{"l", bit(Word::left)},
    Entry{"r", bit(Word::right)},
};
constexpr std::array shift_jis_sides = {Entry{"\x8D\xB6", bit(Word::left)}, Entry{"\x89\x45", bit(Word::right)}};

using Dictionary = std::unordered_map<std::string_view, unsigned>;

Dictionary dictionary_of(const auto& entries) {
    Dictionary result;
    for (auto [words, meaning] : entries) {
        while (!words.empty()) {
            const std::size_t length = std::min(words.find(' '), words.size());
            result[words.substr(0, length)] |= meaning;
            words.remove_prefix(std::min(length + 1, words.size()));
        }
    }
    return result;
}

unsigned look_up(std::string_view word) {
    static const Dictionary meanings = dictionary_of(vocabulary);
    const auto found = meanings.find(word);
    return found == meanings.end() ? 0 : found->second;
}

unsigned meaning_of(std::string_view word) {
    if (const unsigned meaning = look_up(word); meaning != 0) {
        return meaning;
    }
    for (const auto& [prefix, side] : side_prefixes) {
        const unsigned rest = word.starts_with(prefix) ? look_up(word.substr(prefix.size())) : 0;
        if (rest != 0) {
            return rest | side;
        }
    }
    return 0;
}

bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/// "Bip01LToe0Nub" gives bip, l, toe and nub.
std::vector<std::string> split_words(std::string_view name) {
    std::vector<std::string> words;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool upper = is_upper(name[i]);
        if (!upper && !is_lower(name[i])) {
            continue;
        }
        const char before = i > 0 ? name[i - 1] : ' ';
        const bool lower_follows = i + 1 < name.size() && is_lower(name[i + 1]);
        const bool continues = is_upper(before) ? !(upper && lower_follows) : is_lower(before) && !upper;
        if (!continues) {
            words.emplace_back();
        }
        words.back() += lower_case(name[i]);
    }
    return words;
}

}  // namespace

NameHints::NameHints(std::string_view name) {
    name = bare_name(name);
    std::string previous;
    for (const std::string& word : split_words(name)) {
        words_ |= meaning_of(word) | look_up(previous + word);  // "UpLeg" is one word.
        previous = word;
    }
    static const Dictionary substrings = dictionary_of(ideographs);
    for (const auto& [text, meaning] : substrings) {
        words_ |= name.find(text) == std::string_view::npos ? 0 : meaning;
    }
    for (const auto& [text, meaning] : shift_jis_sides) {
        words_ |= name.starts_with(text) ? meaning : 0;
    }
}

std::string_view bare_name(std::string_view name) {
    const std::size_t last = name.find_last_of(":|");
    return last == std::string_view::npos || last + 1 == name.size() ? name : name.substr(last + 1);
}

}  // namespace footplant::rig
