#include "footplant/io/fbx/extract.h"

#include "footplant/io/fbx/binary.h"

namespace footplant::fbx {
namespace {

void extract_children(const Tree& tree, NodeId parent, const std::function<std::vector<NodeId>(NodeId)>& kept,
                      std::string& out) {
    for (const NodeId child : kept(parent)) {
        const Node& node = tree.nodes[child];
        const std::size_t begin = out.size();
        out += tree.span(node.begin, node.values_end);
        out += tree.binary || node.block_end == 0 ? "" : " {\n";
        extract_children(tree, child, kept, out);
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

std::string extract(const Tree& tree, const std::function<std::vector<NodeId>(NodeId parent)>& kept) {
    std::string out(tree.binary ? tree.span(0, tree.nodes[whole_file + 1].begin) : "");
    extract_children(tree, whole_file, kept, out);
    out += tree.binary ? tree.span(tree.nodes[whole_file].block_end, tree.bytes.size()) : "";
    return out;
}

}  // namespace footplant::fbx
