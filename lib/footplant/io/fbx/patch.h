#pragma once

// New records, and their splicing into a file whose other bytes stay as they are.

#include <variant>

#include "footplant/io/fbx/tree.h"

namespace footplant::fbx {

/// The two syntaxes join these in different ways.
struct ObjectName {
    std::string name;
    std::string kind;  ///< Such as "AnimCurve".
};

/// Floats that must keep their very bits.
struct FloatBits {
    std::vector<std::uint32_t> bits;
};

using Field = std::variant<std::int32_t, std::int64_t, double, std::string, ObjectName, std::vector<std::int32_t>,
                           std::vector<std::int64_t>, std::vector<float>, FloatBits>;

/// A record that is yet to be written.
struct Record {
    std::string name;
    std::vector<Field> fields;
    std::vector<Record> children;
};

/// A `P` record, the child of a Properties70.
[[nodiscard]] Record property_record(std::string name, std::string type, std::string flags, std::vector<Field> values);

/// A `C` record that connects `source` to the object `target`, or to its `property` if one is named.
[[nodiscard]] Record connection_record(std::int64_t source, std::int64_t target, std::string property = {});

/// Changes to a tree, which must outlive it. No node may be replaced twice, nor one under a replaced one.
class Patch {
public:
    explicit Patch(const Tree& tree) : tree_(&tree) {}

    void replace(NodeId node, Record record);
    void remove(NodeId node);
    /// Adds a last child. Children come in the order of the calls.
    void append(NodeId parent, Record record);

    [[nodiscard]] bool empty() const { return splices_.empty(); }
    /// The whole file with the changes made.
    [[nodiscard]] std::string bytes() const;

    /// Records that take the place of the bytes from `begin` to `end`.
    struct Splice {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::vector<Record> records;
        NodeId parent = no_node;  ///< Set if they are appended to it.
    };

private:
    const Tree* tree_;
    std::vector<Splice> splices_;
};

}  // namespace footplant::fbx
