#include "footplant/io/gltf/asset.h"

#include "footplant/io/document.h"
#include "footplant/io/encoding.h"
#include "footplant/io/gltf/uri.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::gltf {
namespace {

namespace fs = std::filesystem;

/// The copy of a companion with the name of a clip or a report could replace another output.
bool could_be_an_output(const fs::path& file) {
    return has_clip_extension(file) || same_but_for_case(file.extension().string(), ".json");
}

}  // namespace

std::size_t byte_count(const Json& value) {
    return value.exists() ? value.whole_below(limits::file_bytes + 1) : 0;
}

Asset::Asset(std::string bytes, fs::path path)
    : path_(std::move(path)),
      bytes_(std::move(bytes)),
      chunks_(is_glb(bytes_) ? split_glb(bytes_, path_.string()) : Chunks{.json = bytes_}),
      json_(Json::parse(chunks_.json, path_.string())) {
    const Json version = json_["asset"]["version"];
    if (!version.exists()) {
        version.fail("is missing, so this is not a glTF file");
    }
    if (!version.text().starts_with("2.") && version.text() != "2") {
        version.fail("is " + excerpt(version.text()) + "; export the file as glTF 2.0");
    }
    const Json buffers = json_["buffers"];
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        buffers_.push_back(load_buffer(buffers.at(index), index == 0));
    }
    const Json images = json_["images"];
    for (std::size_t index = 0; index < images.size(); ++index) {
        add_copied_file(images.at(index)["uri"].text(), "image");
    }
    for (const std::string_view uri : json_.extension_uris()) {
        add_copied_file(uri, "file");
    }
}

std::vector<fs::path> files_named_by(const fs::path& path) {
    const std::string bytes = read_file(path);
    const Json json = Json::parse(is_glb(bytes) ? split_glb(bytes, path.string()).json : bytes, path.string());
    std::vector<std::string_view> uris = json.extension_uris();
    for (const Json& list : {json["buffers"], json["images"]}) {
        for (std::size_t index = 0; index < list.size(); ++index) {
            uris.push_back(list.at(index)["uri"].text());
        }
    }
    std::vector<fs::path> files;
    for (const std::string_view uri : uris) {
        if (!uri.empty() && !is_data_uri(uri)) {
            files.push_back(path.parent_path() / percent_decoded(uri));
        }
    }
    return files;
}

bool Asset::has_binary_buffer() const {
    return chunks_.binary && !json_["buffers"].at(0)["uri"].exists();
}

std::string_view Asset::load_buffer(const Json& buffer, bool is_first) {
    const Json uri = buffer["uri"];
    const std::size_t length = byte_count(buffer["byteLength"]);
    std::string_view data;
    if (is_first && has_binary_buffer()) {
        data = chunks_.binary.value_or("");
    } else if (!uri.exists()) {
        return {};  // It stands in for compressed data. A view into it is refused if it is ever needed.
    } else if (!is_data_uri(uri.text())) {
        data = load_buffer_file(uri);
        if (data.size() > length && has_dos_line_ends(data)) {
            uri.fail(excerpt(uri.text()) + " is " + std::string(text_mode_advice));
        }
    } else if (std::optional<std::string> decoded = decode_data_uri(uri.text())) {
        data = embedded_.emplace_back(std::move(*decoded));
    } else {
        uri.fail("is not valid base64; export the file again");
    }
    if (data.size() < length) {
        const std::string name = uri.exists() && !is_data_uri(uri.text()) ? excerpt(uri.text()) + " " : "";
        buffer.fail(name + "has " + std::to_string(data.size()) + " bytes, but should have " + std::to_string(length) +
                    ": it is cut short or damaged; copy or export it again");
    }
    return data.substr(0, length);
}

std::string_view Asset::load_buffer_file(const Json& uri) {
    const std::optional<fs::path> relative = path_within(path_.parent_path(), uri.text());
    if (!relative) {
        uri.fail(excerpt(uri.text()) + " is not within the file's own folder, so it is not followed; put the buffer " +
                 "beside the file, or export a GLB");
    }
    if (could_be_an_output(*relative)) {
        uri.fail(excerpt(uri.text()) + " has the name of a clip or a report; give the buffer the extension .bin");
    }
    std::optional<std::string>& data = files_[*relative];
    if (!data) {
        try {
            data = read_file(path_.parent_path() / *relative);
        } catch (const Error& error) {
            uri.fail(std::string("names ") + error.what());
        }
        buffer_file_bytes_ += data->size();
    }
    if (buffer_file_bytes_ > limits::file_bytes) {
        uri.fail("takes the buffers over the limit of " + std::to_string(limits::file_bytes) + " bytes");
    }
    if (data->starts_with(git_lfs_mark)) {
        uri.fail(excerpt(uri.text()) + " is a Git LFS pointer, not the buffer itself; fetch it with `git lfs pull`");
    }
    return *data;
}

void Asset::add_copied_file(std::string_view uri, const std::string& kind) {
    if (uri.empty() || is_data_uri(uri)) {
        return;
    }
    const std::optional<fs::path> relative = path_within(path_.parent_path(), uri);
    std::error_code error;
    if (relative && !could_be_an_output(*relative) && fs::is_regular_file(path_.parent_path() / *relative, error)) {
        files_.try_emplace(*relative);
    } else {
        warnings_.push_back(
            {kind + "_not_copied", "the " + kind + " " + excerpt(uri) +
                                       " is missing, outside the file's own folder, or named as a clip "
                                       "or a report is, so it is not copied; the output still refers to it"});
    }
}

std::string_view Asset::view_bytes(const Json& view) const {
    for (const char* extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        if (view["extensions"][extension].exists()) {
            view.fail(std::string("holds animation that is compressed with ") + extension +
                      "; clean the file before compressing it");
        }
    }
    const std::string_view buffer = buffers_[view["buffer"].whole_below(buffers_.size())];
    const std::size_t offset = byte_count(view["byteOffset"]);
    const std::size_t length = byte_count(view["byteLength"]);
    if (offset + length > buffer.size()) {
        view.fail("runs past the end of its buffer; export the file again");
    }
    return buffer.substr(offset, length);
}

std::vector<fs::path> Asset::companions() const {
    std::vector<fs::path> paths;
    paths.reserve(files_.size());
    for (const auto& file : files_) {
        paths.push_back(path_.parent_path() / file.first);
    }
    return paths;
}

std::vector<OutputFile> Asset::companion_copies(const fs::path& folder) const {
    std::vector<OutputFile> copies;
    for (const auto& file : files_) {
        const fs::path original = path_.parent_path() / file.first;
        std::error_code error;
        if (!fs::equivalent(original, folder / file.first, error)) {
            copies.push_back({folder / file.first, [&data = file.second, original](const ByteSink& sink) {
                                  sink(data ? std::string_view(*data) : std::string_view(read_file(original)));
                              }});
        }
    }
    return copies;
}

}  // namespace footplant::gltf
