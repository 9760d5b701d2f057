#include "footplant/io/fbx/tree.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "footplant/error.h"
#include "footplant/io/fbx/ascii.h"
#include "footplant/io/fbx/binary.h"
#include "footplant/io/limits.h"

namespace footplant::fbx {
namespace {

constexpr int oldest_version = 7000;
constexpr int newest_version = 7700;

void check_version(const Tree& tree) {
    const std::string start = tree.file + ": FBX version " + std::to_string(tree.version);
    if (tree.version < oldest_version) {
        throw Error(start +
                    " (2010 or older) is not read; convert it with Autodesk's free FBX Converter, or open it "
                    "in Maya, 3ds Max or MotionBuilder, and save it as FBX 2011 or later");
    }
    if (tree.version > newest_version) {
        throw Error(start + " is newer than those that are read; export it as FBX 2020 or earlier");
    }
}

int ascii_version(const Tree& tree) {
    const Value version = tree.first_value(tree.child(tree.child(whole_file, "FBXHeaderExtension"), "FBXVersion"));
    if (version.kind != Value::Kind::integer) {
        tree.damaged_at(0, "there is no FBXVersion");
    }
    return static_cast<int>(std::clamp<std::int64_t>(version.integer, 0, std::numeric_limits<int>::max()));
}

Value next_value(const Tree& tree, std::size_t& offset, std::size_t end) {
    if (offset == end) {
        return {};
    }
    return tree.binary ? binary::read_value(tree, offset, end) : ascii::read_value(tree, offset, end);
}

/// `number` as a float. One that is too large for a float is not a number.
float narrowed(double number) {
    return std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number)
                                                                 : std::numeric_limits<float>::quiet_NaN();
}

template <typename Stored>
std::vector<Stored> stored_elements(const Tree& tree, NodeId node, const Value& array) {
    std::vector<Stored> elements(static_cast<std::size_t>(array.integer));
    if (elements.empty()) {
        return elements;
    }
    if (!array.deflated) {
        std::memcpy(elements.data(), array.bytes.data(), array.bytes.size());
        return elements;
    }
    const auto size = static_cast<uLong>(elements.size() * sizeof(Stored));
    uLongf inflated = size;
    const int status =
        uncompress(reinterpret_cast<Bytef*>(elements.data()), &inflated,
                   reinterpret_cast<const Bytef*>(array.bytes.data()), static_cast<uLong>(array.bytes.size()));
    if (status != Z_OK || inflated != size) {
        tree.damaged_at(tree.nodes[node].begin, "a compressed array does not inflate");
    }
    return elements;
}

template <typename Element, typename Stored, typename Convert>
std::vector<Element> converted(const std::vector<Stored>& stored, Convert convert) {
    std::vector<Element> elements(stored.size());
    std::transform(stored.begin(), stored.end(), elements.begin(), convert);
    return elements;
}

template <typename Element>
std::vector<Element> binary_elements(const Tree& tree, NodeId node, const Value& array) {
    constexpr bool real = std::is_floating_point_v<Element>;
    constexpr char integer_code = sizeof(Element) == sizeof(std::int64_t) ? 'l' : 'i';
    if (array.element == (real ? 'f' : integer_code)) {
        return stored_elements<Element>(tree, node, array);
    }
    if constexpr (real) {
        if (array.element == 'd') {
            return converted<float>(stored_elements<double>(tree, node, array), narrowed);
        }
    }
    tree.damaged_at(tree.nodes[node].begin, "an array has the wrong type of values");
}

template <typename Element, typename Convert>
std::vector<Element> ascii_elements(const Tree& tree, NodeId node, const Value& array, Convert convert) {
    auto offset = static_cast<std::size_t>(array.bytes.data() - tree.bytes.data());
    const std::size_t end = offset + array.bytes.size();
    std::vector<Element> elements;
    Value value = ascii::read_value(tree, offset, end);
    for (; value.is_number(); value = ascii::read_value(tree, offset, end)) {
        elements.push_back(convert(value));
    }
    if (value.kind != Value::Kind::none || offset != end) {
        tree.damaged_at(offset, "an array holds something that is not a number");
    }
    if (std::ssize(elements) != array.integer) {
        tree.damaged_at(tree.nodes[node].begin, "an array claims " + std::to_string(array.integer) +
                                                    " values and holds " + std::to_string(elements.size()));
    }
    return elements;
}

Value array_in(const Tree& tree, NodeId node) {
    const Value array = tree.first_value(node);
    if (array.kind != Value::Kind::array) {
        tree.damaged_at(tree.nodes[node].begin, "an array is missing");
    }
    return array;
}

}  // namespace

std::vector<NodeId> Tree::children(NodeId parent) const {
    std::vector<NodeId> found;
    if (parent != no_node) {
        for (NodeId node = parent + 1; node < nodes[parent].after; node = nodes[node].after) {
            found.push_back(node);
        }
    }
    return found;
}

NodeId Tree::child(NodeId parent, std::string_view wanted) const {
    if (parent != no_node) {
        for (NodeId node = parent + 1; node < nodes[parent].after; node = nodes[node].after) {
            if (name(node) == wanted) {
                return node;
            }
        }
    }
    return no_node;
}

Values Tree::values(NodeId node) const {
    Values found;
    if (node != no_node) {
        std::size_t offset = nodes[node].values_begin;
        for (std::size_t index = 0; index < found.size() && offset < nodes[node].values_end; ++index) {
            found[index] = next_value(*this, offset, nodes[node].values_end);
        }
    }
    return found;
}

Value Tree::first_value(NodeId node) const {
    if (node == no_node) {
        return {};
    }
    std::size_t offset = nodes[node].values_begin;
    return next_value(*this, offset, nodes[node].values_end);
}

void Tree::fail_at(std::size_t offset, std::string_view problem) const {
    const std::string_view before = span(0, std::min(offset, bytes.size()));
    const std::string place = binary ? ": byte " + std::to_string(offset)
                                     : ":" + std::to_string(1 + std::count(before.begin(), before.end(), '\n'));
    throw Error(file + place + ": " + std::string(problem));
}

void Tree::damaged_at(std::size_t offset, std::string_view problem) const {
    fail_at(offset, std::string(problem) + "; the file is damaged, so copy or export it again");
}

Tree parse_tree(std::string bytes, std::string file) {
    Tree tree{.file = std::move(file), .bytes = std::move(bytes)};
    if (tree.bytes.size() > limits::file_bytes) {
        throw Error(tree.file + ": larger than the limit of " + std::to_string(limits::file_bytes) +
                    " bytes; export fewer takes to a file, or leave its textures out");
    }
    tree.binary = tree.bytes.starts_with(binary::signature);
    if (tree.binary) {
        tree.version = binary::read_version(tree);
        check_version(tree);
        binary::read_nodes(tree);
    } else {
        ascii::read_nodes(tree);
        tree.version = ascii_version(tree);
        check_version(tree);
    }
    return tree;
}

template <typename Element>
std::vector<Element> read_array(const Tree& tree, NodeId node) {
    if (node == no_node) {
        return {};
    }
    const Value array = array_in(tree, node);
    if (tree.binary) {
        return binary_elements<Element>(tree, node, array);
    }
    return ascii_elements<Element>(tree, node, array, [&](const Value& value) {
        if constexpr (std::is_floating_point_v<Element>) {
            return narrowed(value.real);
        } else {
            if (value.kind != Value::Kind::integer) {
                tree.damaged_at(tree.nodes[node].begin, "an array of whole numbers holds another number");
            }
            return static_cast<Element>(value.integer);
        }
    });
}

template std::vector<std::int64_t> read_array(const Tree&, NodeId);
template std::vector<std::int32_t> read_array(const Tree&, NodeId);
template std::vector<float> read_array(const Tree&, NodeId);

std::vector<std::uint32_t> read_float_bits(const Tree& tree, NodeId node, bool integers_are_bits) {
    if (node == no_node) {
        return {};
    }
    const Value array = array_in(tree, node);
    if (!tree.binary) {
        return ascii_elements<std::uint32_t>(tree, node, array, [&](const Value& value) {
            return integers_are_bits && value.kind == Value::Kind::integer
                       ? static_cast<std::uint32_t>(value.integer)
                       : std::bit_cast<std::uint32_t>(narrowed(value.real));
        });
    }
    if (binary::element_size(array.element) != sizeof(float)) {
        tree.damaged_at(tree.nodes[node].begin, "an array has the wrong type of values");
    }
    return stored_elements<std::uint32_t>(tree, node, array);
}

}  // namespace footplant::fbx
