#include "footplant/io/document.h"

#include <array>

#include "footplant/io/reading.h"
#include "footplant/io/text.h"

namespace footplant {
namespace {

using namespace std::string_view_literals;
namespace fs = std::filesystem;

struct Format {
    std::string_view extension;
    std::unique_ptr<Document> (*parse)(std::string bytes, const fs::path& path);
};

constexpr std::array formats = {
    Format{".bvh", parse_bvh},   Format{".fbx", parse_fbx},   Format{".glb", parse_gltf},
    Format{".gltf", parse_gltf}, Format{".vrma", parse_gltf},
};

/// How a kind of file begins, and what to tell someone who has one under another kind's name.
struct Signature {
    std::string_view start;
    std::string_view extensions;  ///< Under which it is in order.
    std::string_view advice;
};

constexpr std::array signatures = {
    Signature{git_lfs_mark, "", "a Git LFS pointer, not the clip itself; fetch it with `git lfs pull`"},
    Signature{"/annex/objects/", "", "a git-annex pointer, not the clip itself; fetch it with `git annex get`"},
    Signature{"HIERARCHY", ".bvh", "a BVH file; give it the extension .bvh"},
    Signature{"Kaydara FBX Binary", ".fbx", "an FBX file; give it the extension .fbx"},
    Signature{"; FBX", ".fbx", "an FBX file; give it the extension .fbx"},
    Signature{"glTF", ".glb.gltf.vrma", "a binary glTF file; give it the extension .glb"},
    Signature{"PK\x03\x04", ".npz", "a ZIP archive; unpack it first"},
    Signature{"\x93NUMPY", ".npz", "a NumPy array; give it the extension .npy"},
    Signature{"\x1F\x8B", "", "a gzip archive; unpack it first"},
    Signature{"<!DOCTYPE html", "", "a web page, not a clip; download the raw file again"},
    Signature{"<html", "", "a web page, not a clip; download the raw file again"},
    Signature{"<?xml", "", "an XML file, not a clip; export it as BVH, FBX or glTF"},
    Signature{"BLENDER", "", "a Blender project; export it as BVH, FBX or glTF"},
    Signature{"\x89PNG", "", "a PNG image, not a clip"},
    Signature{"\xFF\xD8\xFF", "", "a JPEG image, not a clip"},
    Signature{"\x00\x05\x16\x07"sv, "", "the metadata that macOS keeps beside a file, not a clip; delete it"},
};

const Format* format_of(const fs::path& path) {
    const std::string extension = path.extension().string();
    for (const Format& format : formats) {
        if (same_but_for_case(extension, format.extension)) {
            return &format;
        }
    }
    return nullptr;
}

void refuse_other_kinds(std::string_view bytes, std::string_view extension, const fs::path& path) {
    if (bytes.starts_with(utf8_mark)) {
        bytes.remove_prefix(utf8_mark.size());
    }
    const std::size_t start = bytes.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos) {
        throw Error(path.string() + ": the file is empty; copy or export it again");
    }
    for (const Signature& signature : signatures) {
        if (same_but_for_case(bytes.substr(start, signature.start.size()), signature.start) &&
            signature.extensions.find(extension) == std::string_view::npos) {
            throw Error(path.string() + ": this is " + std::string(signature.advice));
        }
    }
}

}  // namespace

std::vector<int> usable_takes(const std::vector<TakeInfo>& takes) {
    std::vector<int> usable;
    for (int take = 0; take < std::ssize(takes); ++take) {
        if (takes[take].problem.empty()) {
            usable.push_back(take);
        }
    }
    return usable;
}

bool has_clip_extension(const fs::path& path) {
    return format_of(path) != nullptr;
}

bool has_gltf_extension(const fs::path& path) {
    const Format* format = format_of(path);
    return format != nullptr && format->parse == parse_gltf;
}

bool has_pickle_extension(const fs::path& path) {
    return same_but_for_case(path.extension().string(), ".pkl") || same_but_for_case(path.extension().string(), ".pt");
}

bool has_array_extension(const fs::path& path) {
    const std::string extension = path.extension().string();
    return same_but_for_case(extension, ".npy") || same_but_for_case(extension, ".npz") || has_pickle_extension(path);
}

bool has_table_extension(const fs::path& path) {
    return same_but_for_case(path.extension().string(), ".csv") || same_but_for_case(path.extension().string(), ".txt");
}

bool has_input_extension(const fs::path& path) {
    return has_clip_extension(path) || has_array_extension(path) || has_table_extension(path);
}

std::unique_ptr<Document> load_document(const fs::path& path, const ArrayOptions& options) {
    return parse_document(read_file(path), path, options);
}

std::unique_ptr<Document> parse_document(std::string bytes, const fs::path& path, const ArrayOptions& options) {
    if (has_array_extension(path)) {
        refuse_other_kinds(bytes, ".npz", path);
        return parse_arrays(std::move(bytes), path, options);
    }
    if (has_table_extension(path)) {
        refuse_other_kinds(bytes, ".csv", path);
        return parse_table(std::move(bytes), path, options);
    }
    const Format* format = format_of(path);
    if (format == nullptr) {
        throw Error(path.string() +
                    ": not a kind of file that is read; give a .bvh, .fbx, .gltf, .glb, .vrma, .npy, .npz, .pkl or .pt "
                    "file, or with --robot a .csv or .txt");
    }
    refuse_other_kinds(bytes, format->extension, path);
    return format->parse(std::move(bytes), path);
}

void save_document(const Document& document, const fs::path& target) {
    std::vector<OutputFile> files = document.outputs(target);
    std::error_code absent;
    files.back().replaces_input = fs::equivalent(target, document.path(), absent);
    write_files(files);
}

}  // namespace footplant
