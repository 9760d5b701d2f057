#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "footplant/io/arrays/npy_array.h"
#include "footplant/io/arrays/zip.h"

namespace footplant::arrays {

using Keys = std::vector<std::string>;

/// Arrays by their keys: those of an .npz, or the one of an .npy, whose key is empty. Each is parsed when it is first
/// asked for, so a key that is not used may hold anything.
class ArrayFile {
public:
    /// Throws Error unless `bytes` are an .npy or an .npz. A pickle gets the Python that cleans it.
    ArrayFile(std::string bytes, std::filesystem::path path);
    /// From the bytes of an .npy for each key. `name` stands for the file in messages.
    ArrayFile(std::map<std::string, std::string>&& members, std::filesystem::path name);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const Keys& keys() const { return keys_; }
    /// The first of `wanted` that it has.
    [[nodiscard]] std::optional<std::string> key_among(const Keys& wanted) const;
    /// The array of that key, or null. It lives as long as the file.
    [[nodiscard]] NpyArray* find(const Keys& wanted);
    /// By key, the shapes of the arrays of floats that `find` has not given. Only their headers are inflated.
    [[nodiscard]] std::map<std::string, Shape> shapes_of_unread_floats() const;
    /// The file with the values that were set.
    [[nodiscard]] std::string bytes() const;

private:
    std::filesystem::path path_;
    Keys keys_;
    std::optional<ZipArchive> zip_;
    std::size_t budget_;
    std::map<std::string, NpyArray> parsed_;
};

}  // namespace footplant::arrays
