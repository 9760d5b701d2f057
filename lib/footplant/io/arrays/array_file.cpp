#include "footplant/io/arrays/array_file.h"

#include "footplant/error.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

constexpr std::string_view member_suffix = ".npy";

std::string python_literal(const std::filesystem::path& path) {
    std::string literal = "\"";
    for (const char letter : path.generic_string()) {
        literal += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    }
    return literal + '"';
}

[[noreturn]] void refuse_pickle(const std::filesystem::path& path, const std::string& lines) {
    throw Error(path.string() +
                ": it is a pickle, which can run code, so it is not opened. If you trust it, run in Python: " + lines);
}

}  // namespace

ArrayFile::ArrayFile(std::string bytes, std::filesystem::path path)
    : path_(std::move(path)), budget_(limits::file_bytes) {
    const std::string literal = python_literal(path_);
    if (holds_objects(bytes)) {
        refuse_pickle(path_, "import footplant, numpy; data = numpy.load(" + literal +
                                 ", allow_pickle=True).item(); data[\"motion\"] = footplant.clean_joints("
                                 "data[\"motion\"], fps=20, lengths=data[\"lengths\"]).joints; "
                                 "numpy.save(\"cleaned.npy\", data)");
    }
    if (bytes.starts_with("PK")) {
        zip_ = {std::move(bytes), path_.string()};
        for (const std::string& name : zip_->names()) {
            if (name.ends_with("/data.pkl")) {
                refuse_pickle(path_, "import numpy, torch; data = torch.load(" + literal +
                                         ", map_location=\"cpu\"); numpy.savez(\"motion.npz\", "
                                         "**data.get(\"smpl_params_global\", data))");
            }
            if (name.ends_with(member_suffix)) {
                keys_.push_back(name.substr(0, name.size() - member_suffix.size()));
            }
        }
        std::ranges::sort(keys_);
        if (const auto twice = std::ranges::adjacent_find(keys_); twice != keys_.end()) {
            throw Error(path_.string() + ": it has the key " + excerpt(*twice) +
                        " twice; save it again with numpy.savez");
        }
    } else if (bytes.starts_with('\x80') || path_.extension() == ".pkl") {
        refuse_pickle(path_, "import numpy, pickle; numpy.savez(\"unpickled.npz\", **pickle.load(open(" + literal +
                                 ", \"rb\"), encoding=\"latin1\"))");
    } else {
        parsed_.try_emplace(keys_.emplace_back(), std::move(bytes), path_.string());
    }
}

ArrayFile::ArrayFile(std::map<std::string, std::string>&& members, std::filesystem::path name)
    : path_(std::move(name)), budget_(0) {
    for (auto& [key, bytes] : members) {
        parsed_.try_emplace(keys_.emplace_back(key), std::move(bytes), key);
    }
}

std::optional<std::string> ArrayFile::key_among(const Keys& wanted) const {
    const auto key = std::ranges::find_first_of(wanted, keys_);
    return key == wanted.end() ? std::nullopt : std::optional(*key);
}

NpyArray* ArrayFile::find(const Keys& wanted) {
    const std::optional<std::string> key = key_among(wanted);
    if (key && zip_ && !parsed_.contains(*key)) {
        std::string bytes = zip_->read(*key + std::string(member_suffix), budget_);
        if (holds_objects(bytes)) {
            refuse_pickle(path_, "import numpy; data = dict(numpy.load(" + python_literal(path_) +
                                     ", allow_pickle=True)); key = " + python_literal(*key) +
                                     "; data[key] = numpy.array(data[key].tolist(), float); "
                                     "numpy.savez(\"unpickled.npz\", **data)");
        }
        parsed_.try_emplace(*key, std::move(bytes), path_.string() + ": " + excerpt(*key));
    }
    return key ? &parsed_.at(*key) : nullptr;
}

std::map<std::string, Shape> ArrayFile::shapes_of_unread_floats() const {
    std::map<std::string, Shape> shapes;
    for (const auto& [name, start] : zip_ ? zip_->starts() : std::map<std::string, std::string>()) {
        const std::string key = name.substr(0, name.rfind(member_suffix));
        if (const std::optional<Shape> shape = shape_of_floats(start); shape && !parsed_.contains(key)) {
            shapes[key] = *shape;
        }
    }
    return shapes;
}

std::string ArrayFile::bytes() const {
    if (!zip_) {
        return parsed_.begin()->second.bytes();
    }
    std::map<std::string, std::string_view> changed;
    for (const auto& [key, array] : parsed_) {
        if (array.is_changed()) {
            changed[key + std::string(member_suffix)] = array.bytes();
        }
    }
    return changed.empty() ? zip_->bytes : zip_->with(changed);
}

}  // namespace footplant::arrays
