#pragma once

// The kinds of file that hold arrays, each seen as arrays by key.

#include "footplant/io/arrays/nd_array.h"
#include "footplant/io/arrays/zip.h"

namespace footplant::arrays {

using Keys = std::vector<std::string>;

/// Joins the key of a nested dictionary to the keys within it.
inline constexpr char key_separator = '/';

class Container {
public:
    virtual ~Container() = default;

    /// Sorted. An array that is the whole file has the empty key.
    [[nodiscard]] virtual Keys keys() const = 0;
    /// Nothing unless the key holds an array of floats. No values are read.
    [[nodiscard]] virtual std::optional<Shape> shape_of_floats(const std::string& key) = 0;
    /// A key whose values are to change is read only once. Throws Error unless that holds numbers.
    [[nodiscard]] virtual NdArray read(const std::string& key) = 0;
    /// The strings of a list or an array of them. None for anything else.
    [[nodiscard]] virtual Keys texts(const std::string& /*key*/) { return {}; }
    /// The file with the values that were set in the arrays that were read.
    [[nodiscard]] virtual std::string bytes() const = 0;
};

/// An .npy, an .npz, a pickle, a file of joblib or an archive of PyTorch, by its content. Throws Error, beginning with
/// `place`, if it is none of these.
[[nodiscard]] std::unique_ptr<Container> open_container(std::string bytes, const std::string& place, bool is_pickle);

// For `open_container`.
[[nodiscard]] std::unique_ptr<Container> open_pickle(std::string file, std::size_t start, const std::string& place);
/// `member` is the archive's pickle, beside which the folder `data` has the storages of its tensors.
[[nodiscard]] std::unique_ptr<Container> open_torch_archive(ZipArchive archive, const std::string& member);

}  // namespace footplant::arrays
