#include "footplant/io/files.h"

#include "footplant/io/document.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"
#include "support/bvh_sample.h"
#include "support/refusal.h"
#include "support/scratch.h"

namespace footplant::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t entries_in(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

TEST_CASE("Clip extensions are known in any letter case") {
    for (const char* name : {"a.bvh", "a.BVH", "a.FBX", "b/a.x.Glb", "a.gltf"}) {
        CHECK(has_clip_extension(name));
    }
    for (const char* name : {"bvh", "a.bvh.contacts.json", "a.bin", "a.bvh/b"}) {
        CHECK_FALSE(has_clip_extension(name));
    }
    CHECK(parse_document(bvh_sample(), "WALK.BVH")->takes().at(0).name == "WALK");
}

TEST_CASE("An excerpt has no control character, and is cut between characters") {
    CHECK(excerpt("a\x1B[2Jb\n") == "'a?[2Jb?'");
    const std::string start(59, 'a');
    CHECK(excerpt(start + "\xE8\xB6\xB3 and more") == "'" + start + "\xE8\xB6\xB3...'");
}

TEST_CASE("A file that is no clip is refused with what it is") {
    const auto check = [](const std::string& bytes, const std::string& name, std::string_view phrase) {
        check_refusal([&] { return parse_document(bytes, name); }, {name + ":", phrase});
    };
    for (const std::string name : {"a.bvh", "a.fbx", "a.glb", "a.gltf"}) {
        check("", name, "empty");
        check("\xEF\xBB\xBF\r\n", name, "empty");
        check("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", name, "Git LFS pointer");
        check("\n<!doctype html>", name, "web page");
        check("PK\x03\x04", name, "ZIP");
        check(std::string(100, '\0'), name, "");
    }
    check(bvh_sample(), "a.glb", "extension .bvh");
    check("Kaydara FBX Binary  ", "a.bvh", "extension .fbx");
    check("glTF", "a.bvh", "extension .glb");
    check(bvh_sample(), "a.txt", "extension .bvh");
    check(bvh_sample(), "a.dat", "give a .bvh");
}

TEST_CASE("A file that cannot be read is refused with the cause") {
    const Scratch scratch;
    const auto check = [&](const std::string& name, std::string_view phrase) {
        check_refusal([&] { return load_document(scratch / name); }, {name + ":", phrase});
    };
    check("absent.bvh", "No such file");
    fs::create_directory(scratch / "folder.bvh");
    check("folder.bvh", "a folder");
    fs::create_symlink("loop.bvh", scratch / "loop.bvh");
    check("loop.bvh", "loop of symbolic links");
    write_file(scratch / "huge.bvh", "");
    fs::resize_file(scratch / "huge.bvh", limits::file_bytes + 1);  // A hole: it takes no room.
    check("huge.bvh", "over the limit");
}

TEST_CASE("Files are written whole, or not at all") {
    const Scratch scratch;
    const fs::path first = scratch / "out/new/first";
    write_file(first, "earlier");
    fs::permissions(first, fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write);
    const OutputFile sound{first, [](const ByteSink& sink) { sink("later"); }};
    const OutputFile failing{scratch / "out/new/second", [](const ByteSink& sink) {
                                 sink("half");
                                 throw Error("stopped");
                             }};
    check_refusal([&] { write_files({sound, failing}); }, {"stopped"});
    check_refusal(
        [&] {
            write_files({sound, {scratch / "out", sound.write}});
        },
        {"out: cannot be written", "a folder"});
    check_refusal([&] { write_file(first / "below", ""); }, {"below: cannot be written"});
    CHECK(read_file(first) == "earlier");
    CHECK(entries_in(first.parent_path()) == 1);

    write_files({sound});
    CHECK(read_file(first) == "later");
    CHECK(entries_in(first.parent_path()) == 1);
    CHECK((fs::status(first).permissions() & fs::perms::group_all) == fs::perms::group_write);
}

}  // namespace
}  // namespace footplant::test
