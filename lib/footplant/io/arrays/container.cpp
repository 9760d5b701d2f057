#include "footplant/io/arrays/container.h"

#include "footplant/io/arrays/npy_file.h"
#include "footplant/io/arrays/pickle/pickle.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::arrays {
namespace {

constexpr std::string_view member_suffix = ".npy";
constexpr std::string_view old_torch_magic = "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";

class NpyContainer : public Container {
public:
    NpyContainer(std::string bytes, const std::string& place)
        : file_(std::make_shared<Storage>(Storage{std::move(bytes)})), array_(array_in_npy(file_, place)) {}

    [[nodiscard]] Keys keys() const override { return {""}; }
    [[nodiscard]] std::optional<Shape> shape_of_floats(const std::string& /*key*/) override {
        return arrays::shape_of_floats(file_->bytes);
    }
    [[nodiscard]] NdArray read(const std::string& /*key*/) override { return array_; }
    [[nodiscard]] std::string bytes() const override { return file_->bytes; }

private:
    std::shared_ptr<Storage> file_;
    NdArray array_;
};

/// A member is inflated when it is read, so one that is not may hold anything.
class NpzContainer : public Container {
public:
    NpzContainer(ZipArchive archive, const Keys& names) : archive_(std::move(archive)) {
        for (const std::string& name : names) {
            if (name.ends_with(member_suffix)) {
                keys_.push_back(name.substr(0, name.size() - member_suffix.size()));
            }
        }
        std::ranges::sort(keys_);
        if (const auto twice = std::ranges::adjacent_find(keys_); twice != keys_.end()) {
            throw Error(archive_.place + ": it has the key " + excerpt(*twice) +
                        " twice; save it again with numpy.savez");
        }
    }

    [[nodiscard]] Keys keys() const override { return keys_; }

    [[nodiscard]] std::optional<Shape> shape_of_floats(const std::string& key) override {
        if (starts_.empty()) {
            starts_ = archive_.starts();
        }
        return arrays::shape_of_floats(starts_[key + std::string(member_suffix)]);
    }

    [[nodiscard]] NdArray read(const std::string& key) override {
        const std::string name = key + std::string(member_suffix);
        const std::string place = archive_.place + ": " + excerpt(key);
        const auto member = members_[name] = std::make_shared<Storage>(Storage{archive_.read(name, budget_)});
        if (const std::optional<std::size_t> start = start_of_objects(member->bytes)) {
            const Pickle only_data(member->bytes, *start, place);
            throw Error(place + ": it holds Python objects, not numbers; save it as an array of float32");
        }
        return array_in_npy(member, place);
    }

    [[nodiscard]] Keys texts(const std::string& key) override {
        const std::string member = archive_.read(key + std::string(member_suffix), budget_);
        const std::optional<std::size_t> start = start_of_objects(member);
        return start ? open_pickle(member, *start, archive_.place + ": " + excerpt(key))->texts("")
                     : strings_in_npy(member);
    }

    [[nodiscard]] std::string bytes() const override {
        std::map<std::string, std::string_view> changed;
        for (const auto& [name, member] : members_) {
            if (member->is_changed) {
                changed[name] = member->bytes;
            }
        }
        return changed.empty() ? archive_.bytes : archive_.with(changed);
    }

private:
    ZipArchive archive_;
    Keys keys_;
    std::map<std::string, std::string> starts_;
    std::map<std::string, std::shared_ptr<Storage>> members_;
    std::size_t budget_ = limits::file_bytes;
};

}  // namespace

std::unique_ptr<Container> open_container(std::string bytes, const std::string& place, bool is_pickle) {
    if (bytes.starts_with("PK")) {
        ZipArchive archive{std::move(bytes), place};
        const Keys names = archive.names();
        const auto pickle = std::ranges::find_if(names, [](const auto& name) { return name.ends_with("/data.pkl"); });
        return pickle != names.end() ? open_torch_archive(std::move(archive), *pickle)
                                     : std::make_unique<NpzContainer>(std::move(archive), names);
    }
    if (const std::optional<std::size_t> start = start_of_objects(bytes)) {
        return open_pickle(std::move(bytes), *start, place);
    }
    if (bytes.starts_with(old_torch_magic)) {
        throw UnreadablePickle(place + ": it is in the format of PyTorch before 1.6; load it there, and save it again");
    }
    if (bytes.starts_with('\x80') || (is_pickle && !bytes.starts_with('\x93'))) {
        return open_pickle(std::move(bytes), 0, place);
    }
    return std::make_unique<NpyContainer>(std::move(bytes), place);
}

}  // namespace footplant::arrays
