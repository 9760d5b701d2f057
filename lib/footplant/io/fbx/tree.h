#pragma once

// The records of an FBX file, binary or ASCII, as places in its bytes. Values are decoded only when asked for.

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace footplant::fbx {

/// Index into Tree::nodes.
using NodeId = std::uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

/// One record. Places are byte offsets into the file, and ends are exclusive.
struct Node {
    std::uint32_t begin = 0;
    std::uint32_t name_begin = 0;
    std::uint32_t name_size = 0;
    std::uint32_t values_begin = 0;
    std::uint32_t values_end = 0;
    std::uint32_t block_end = 0;  ///< Of the terminator or brace that closes its children. Zero if it has none.
    std::uint32_t end = 0;
    NodeId after = 0;  ///< The first node that is not under it.
};

struct Value {
    enum class Kind : std::uint8_t { none, integer, real, text, array };

    Kind kind = Kind::none;
    char element = 0;          ///< The type code of a binary array's elements.
    bool deflated = false;     ///< Whether a binary array is compressed.
    std::int64_t integer = 0;  ///< A whole number, or how many elements an array claims.
    double real = 0;           ///< Any number.
    std::string_view bytes;    ///< Text without its quotes, or the stored elements of an array.

    [[nodiscard]] bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
};

/// The first values of a record: no record that we read has more. Those that it lacks are of no kind.
using Values = std::array<Value, 7>;

/// A parsed file. Node 0 stands for the file itself, and every node is followed by its descendants.
struct Tree {
    std::string file;  ///< The name that messages begin with.
    std::string bytes;
    std::vector<Node> nodes;
    bool binary = false;
    int version = 0;  ///< Such as 7400.

    [[nodiscard]] std::string_view span(std::size_t begin, std::size_t end) const {
        return std::string_view(bytes).substr(begin, end - begin);
    }
    [[nodiscard]] std::string_view name(NodeId node) const {
        return span(nodes[node].name_begin, nodes[node].name_begin + nodes[node].name_size);
    }

    /// Empty for `no_node`, as are the results of the other look-ups.
    [[nodiscard]] std::vector<NodeId> children(NodeId parent) const;
    /// The first child of that name, or `no_node`.
    [[nodiscard]] NodeId child(NodeId parent, std::string_view wanted) const;
    [[nodiscard]] Values values(NodeId node) const;
    [[nodiscard]] Value first_value(NodeId node) const;

    /// Throws Error with the file's name and the line or byte of `offset`.
    [[noreturn]] void fail_at(std::size_t offset, std::string_view problem) const;
    /// `fail_at` for something that no sound exporter writes.
    [[noreturn]] void damaged_at(std::size_t offset, std::string_view problem) const;
};

inline constexpr NodeId whole_file = 0;

/// Throws Error unless `bytes` is a whole FBX file of a version that we read.
[[nodiscard]] Tree parse_tree(std::string bytes, std::string file);

/// The elements of the array in `node`, as std::int64_t, std::int32_t or float. Empty for `no_node`.
template <typename Element>
[[nodiscard]] std::vector<Element> read_array(const Tree& tree, NodeId node);

/// The bit patterns of an array of floats. With `integers_are_bits`, an ASCII file may spell those patterns.
[[nodiscard]] std::vector<std::uint32_t> read_float_bits(const Tree& tree, NodeId node, bool integers_are_bits);

}  // namespace footplant::fbx
