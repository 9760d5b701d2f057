#pragma once

#include <filesystem>

#include "footplant/io/arrays/container.h"

namespace footplant::arrays {

/// The arrays of one motion, or of one batch, by their keys. Each is read when it is first asked for, so a key that is
/// not used may hold anything.
class ArrayFile {
public:
    /// Throws Error unless `bytes` are a kind of file that `open_container` knows.
    ArrayFile(std::string bytes, const std::filesystem::path& path);
    ArrayFile(std::shared_ptr<Container> container, std::filesystem::path path);
    /// Of arrays in memory. `name` stands for the file in messages.
    ArrayFile(std::map<std::string, NdArray> arrays, std::filesystem::path name);

    /// Another view of the same file, whose keys are those of `stored_keys`. Each stands for the key that it maps to,
    /// which must not have been read.
    [[nodiscard]] ArrayFile renamed(std::map<std::string, std::string> stored_keys) const;
    /// Another view of the same file, with `arrays` besides its own.
    [[nodiscard]] ArrayFile with(const std::map<std::string, NdArray>& arrays) const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] Keys keys() const;
    /// The first of `wanted` that it has.
    [[nodiscard]] std::optional<std::string> key_among(const Keys& wanted) const;
    /// The array of that key, or null. It lives as long as this.
    [[nodiscard]] NdArray* find(const Keys& wanted);
    /// The strings under the first of `wanted` that it has, if they are strings.
    [[nodiscard]] Keys texts(const Keys& wanted) const;
    /// Nothing unless `key` holds floats. It does not count as read.
    [[nodiscard]] std::optional<Shape> shape_of_floats(const std::string& key) const;
    /// Whether `find` has given it.
    [[nodiscard]] bool is_read(const std::string& key) const { return arrays_.contains(key); }
    /// The whole file, with the values that were set through any view of it.
    [[nodiscard]] std::string bytes() const { return container_->bytes(); }

private:
    std::filesystem::path path_;
    std::shared_ptr<Container> container_;  ///< Null for arrays in memory.
    std::map<std::string, std::string> stored_keys_;
    std::map<std::string, NdArray> arrays_;
};

}  // namespace footplant::arrays
