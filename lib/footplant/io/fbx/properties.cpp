#include "footplant/io/fbx/properties.h"

#include <cmath>

#include "footplant/io/fbx/ascii.h"
#include "footplant/io/fbx/binary.h"

namespace footplant::fbx {
namespace {

/// `text` as its author typed it: ASCII files spell quotation marks as an entity.
std::string plain_text(const Tree& tree, std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; !tree.binary && (at = text.find(ascii::quote_entity)) != std::string_view::npos;) {
        plain.append(text.substr(0, at)).push_back('"');
        text.remove_prefix(at + ascii::quote_entity.size());
    }
    return plain.append(text);
}

}  // namespace

Properties::Properties(const Tree& tree, NodeId object, const Properties* type_template)
    : tree_(&tree), template_(type_template) {
    for (const NodeId record : tree.children(tree.child(object, "Properties70"))) {
        records_.emplace_back(tree.first_value(record).bytes, record);
    }
}

NodeId Properties::own(std::string_view name) const {
    for (auto record = records_.rbegin(); record != records_.rend(); ++record) {
        if (record->first == name) {
            return record->second;
        }
    }
    return no_node;
}

std::array<Value, 3> Properties::find(std::string_view name) const {
    const NodeId record = own(name);
    if (record == no_node && template_ != nullptr) {
        return template_->find(name);
    }
    const auto [label, type, subtype, flags, first, second, third] = tree_->values(record);
    return {first, second, third};
}

double Properties::number(std::string_view name, double fallback) const {
    const Value value = find(name)[0];
    return value.is_number() ? value.real : fallback;
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
    constexpr double largest = 0x1p62;
    const Value value = find(name)[0];
    if (value.kind == Value::Kind::real && std::abs(value.real) < largest) {
        return std::llround(value.real);
    }
    return value.kind == Value::Kind::integer ? value.integer : fallback;
}

NodeId find_definition(const Tree& tree, std::string_view type) {
    for (const NodeId node : tree.children(tree.child(whole_file, "Definitions"))) {
        if (tree.name(node) == "ObjectType" && tree.first_value(node).bytes == type) {
            return node;
        }
    }
    return no_node;
}

Properties template_of(const Tree& tree, std::string_view type) {
    return {tree, tree.child(find_definition(tree, type), "PropertyTemplate")};
}

std::string object_name(const Tree& tree, NodeId node) {
    std::string_view name = tree.values(node)[1].bytes;
    if (tree.binary) {
        name = name.substr(0, name.find(binary::name_separator));
    } else if (const std::size_t at = name.find(ascii::name_separator); at != std::string_view::npos) {
        name.remove_prefix(at + ascii::name_separator.size());
    }
    return plain_text(tree, name);
}

}  // namespace footplant::fbx
