// The rigs of real files, against the index that comes with the corpus.

#include <fstream>
#include <sstream>

#include "footplant/core/rig/find_rig.h"
#include "footplant/io/document.h"
#include "support/catch.h"
#include "support/corpus.h"
#include "support/documents.h"
#include "support/rigs.h"

namespace footplant::test {
namespace {

struct Sampled {
    Skeleton skeleton;
    std::vector<Clip> takes;
};

Sampled sample(const std::filesystem::path& path) {
    const std::unique_ptr<Document> document = load_document(path);
    Sampled result{document->skeleton(), {}};
    const std::vector<int> joints = all_joints(result.skeleton);
    for (int take = 0; take < std::ssize(document->takes()); ++take) {
        const std::vector<int> frames = rig_sample_frames(document->takes()[take].frames);
        result.takes.push_back(document->evaluate({.take = take, .joints = joints, .frames = frames}));
    }
    return result;
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream >> std::ws, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

/// What the index says of one file.
struct Entry {
    std::string file;
    Axis up = Axis::plus_y;
    std::vector<std::vector<std::string>> legs;  ///< Left and right, hind if there are four: hip, knee, ankle, toe.
    std::size_t leg_count = 2;
    bool is_mirrored = false;  ///< The joints that it calls left are on the right of the way it faces.
};

std::vector<Entry> read_index() {
    enum Column : std::uint8_t { file = 0, up = 5, joints = 7, motion = 8, quirks = 10 };
    std::ifstream stream(corpus_folder() / "INDEX.tsv");
    std::vector<Entry> entries;
    std::string line;
    std::getline(stream, line);
    while (std::getline(stream, line)) {
        std::vector<std::string> cells = split(line, '\t');
        cells.resize(quirks + 1);
        Entry entry{.file = cells[file], .up = cells[up] == "Z" ? Axis::plus_z : Axis::plus_y};
        const std::vector<std::string> parts = split(cells[joints], ';');
        for (const std::string& side : {parts.at(1), parts.at(2)}) {
            entry.legs.push_back(split(side.substr(side.find(':') + 1), ','));
            entry.legs.back().resize(cells[quirks].find("no toe joint") == std::string::npos ? 4 : 3);
        }
        for (const char* animal : {"dog", "horse", "fox"}) {
            entry.leg_count = cells[motion].starts_with(animal) ? 4 : entry.leg_count;
        }
        entry.is_mirrored = cells[motion].starts_with("Kinect");
        entries.push_back(entry);
    }
    return entries;
}

std::vector<std::string> joint_names(const Skeleton& skeleton, const Leg& leg) {
    std::vector<std::string> names;
    for (const int joint : {leg.hip, leg.knee, leg.ankle, leg.toe}) {
        if (joint != no_joint) {
            names.push_back(skeleton[joint].name);
        }
    }
    return names;
}

void check_entry(const Entry& entry, const Skeleton& skeleton, const Rig& rig, bool named) {
    CAPTURE(entry.file, named);
    CHECK(name_of(rig.up) == name_of(entry.up));
    CHECK(rig.characters.size() == 1);
    const std::vector<Leg>& legs = rig.characters.front().legs;
    CHECK(legs.size() == entry.leg_count);
    const std::size_t left = entry.is_mirrored && !named ? 1 : 0;
    CHECK(joint_names(skeleton, legs[legs.size() - 2]) == entry.legs[left]);
    CHECK(joint_names(skeleton, legs.back()) == entry.legs[1 - left]);
    const std::vector<Arm>& arms = rig.characters.front().arms;
    CHECK(arms.size() == (entry.leg_count == 2 ? 2 : 0));
    for (const int joint : rig.characters.front().spine) {
        CHECK(skeleton.is_under((arms.empty() ? legs : arms).front().hip, joint));
    }
}

TEST_CASE("real captures have two legs, with their names and without") {
    for (const std::filesystem::path& path : real_clips(".bvh")) {
        INFO(path);
        const Sampled file = sample(path);
        const Rig named = find_rig(file.skeleton, file.takes);
        const Rig nameless = find_rig(without_names(file.skeleton), file.takes);
        CHECK(named.characters.at(0).legs.size() >= 2);
        CHECK(nameless.characters.at(0).leg_length == Approx(named.characters.at(0).leg_length));
        CHECK(nameless.characters.at(0).pelvis == named.characters.at(0).pelvis);
        CHECK(std::ranges::is_permutation(nameless.characters.at(0).arms, named.characters.at(0).arms, {}, &Arm::ankle,
                                          &Arm::ankle));
        CHECK(nameless.characters.at(0).spine == named.characters.at(0).spine);
        CHECK(named.warnings.empty());
    }
}

TEST_CASE("the corpus agrees with its index: whole, take by take, and without names", "[.corpus]") {
    const std::filesystem::path corpus = corpus_or_skip();
    const std::vector<Entry> entries = read_index();
    REQUIRE_FALSE(entries.empty());
    for (const Entry& entry : entries) {
        const Sampled file = sample(corpus / entry.file);
        const Skeleton nameless = without_names(file.skeleton);
        check_entry(entry, file.skeleton, find_rig(file.skeleton, file.takes), true);
        check_entry(entry, file.skeleton, find_rig(nameless, file.takes), false);
        for (std::size_t take = 0; take < file.takes.size() && file.takes.size() > 1; ++take) {
            CAPTURE(take);
            check_entry(entry, file.skeleton, find_rig(file.skeleton, {file.takes[take]}), true);
        }
    }
}

TEST_CASE("stylised game characters have the right legs, with their names and without", "[.corpus]") {
    const std::vector<std::pair<std::string, std::vector<std::string>>> knees = {
        {"Bat", {"LowerLeg.L", "LowerLeg.R"}},
        {"Dragon", {"LowerLeg.L", "LowerLeg.R"}},
        {"Frog", {"BackLowLeg.L", "BackLowLeg.R", "FrontLowLeg.L", "FrontLowLeg.R"}},
        {"Skeleton", {"L.DownLeg", "R.DownLeg"}},
        {"Velociraptor", {"BackLowLeg.L", "BackLowLeg.R"}}};
    for (const auto& [name, expected] : knees) {
        const Sampled file = sample(corpus_or_skip() / ".." / "game" / (name + ".fbx"));
        for (const Skeleton& skeleton : {file.skeleton, without_names(file.skeleton)}) {
            const Rig rig = find_rig(skeleton, file.takes);
            std::vector<std::string> found;
            for (const Leg& leg : rig.characters.at(0).legs) {
                found.push_back(file.skeleton[leg.knee].name);
            }
            std::ranges::sort(found);
            CHECK(found == expected);
            CHECK(rig.up == Axis::plus_y);
        }
    }
}

}  // namespace
}  // namespace footplant::test
