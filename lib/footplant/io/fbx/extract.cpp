#include "footplant/io/fbx/extract.h"

#include "footplant/io/fbx/binary.h"

namespace footplant::fbx {
namespace {

/// Appends a binary record whose one value is a deflated array, with `elements` in place of what is stored.
void append_inflated(const Tree& tree, NodeId record, std::span<const std::byte> elements, std::string& out) {
    const Node& node = tree.nodes[record];
    const std::size_t begin = out.size();
    // Up to the array's type and its count. Its encoding and its size follow.
    out += tree.span(node.begin, node.values_begin + 1 + sizeof(std::uint32_t));
    const std::array<std::uint32_t, 2> plain = {0, static_cast<std::uint32_t>(elements.size())};
    out.append(reinterpret_cast<const char*>(plain.data()), sizeof(plain));
    out.append(reinterpret_cast<const char*>(elements.data()), elements.size());
    const std::uint64_t values_size = out.size() - begin - (node.values_begin - node.begin);
    const std::size_t width = binary::offset_size(tree.version);
    std::memcpy(&out[begin + 2 * width], &values_size, width);
}

/// Whether `record` holds nothing but a deflated array, of this many bytes.
bool is_deflated_array(const Tree& tree, NodeId record, std::size_t size) {
    const Value array = tree.first_value(record);
    return array.deflated && array.integer * binary::element_size(array.element) == size &&
           array.bytes.data() + array.bytes.size() == tree.bytes.data() + tree.nodes[record].values_end;
}

void extract_children(const Tree& tree, NodeId parent, const KeptChildren& kept, const InflatedArrays& inflated,
                      std::string& out) {
    for (const NodeId child : kept(parent)) {
        const Node& node = tree.nodes[child];
        const std::size_t begin = out.size();
        if (const auto array = inflated.find(child);
            array != inflated.end() && is_deflated_array(tree, child, array->second.size())) {
            append_inflated(tree, child, array->second, out);
        } else {
            out += tree.span(node.begin, node.values_end);
        }
        out += tree.binary || node.block_end == 0 ? "" : " {\n";
        extract_children(tree, child, kept, inflated, out);
        out += node.block_end == 0 ? "" : tree.span(node.block_end, node.end);
        if (tree.binary) {
            const std::uint64_t end = out.size();
            std::memcpy(&out[begin], &end, binary::offset_size(tree.version));
        } else {
            out += '\n';
        }
    }
}

}  // namespace

std::string extract(const Tree& tree, const KeptChildren& kept, const InflatedArrays& inflated) {
    std::string out(tree.binary ? tree.span(0, tree.nodes[whole_file + 1].begin) : "");
    extract_children(tree, whole_file, kept, inflated, out);
    out += tree.binary ? tree.span(tree.nodes[whole_file].block_end, tree.bytes.size()) : "";
    return out;
}

}  // namespace footplant::fbx
