#pragma once

#include "footplant/io/fbx/tree.h"

namespace footplant::fbx {

/// The Properties70 of one object. What it leaves out comes from the template of its type.
class Properties {
public:
    /// `object` may be `no_node`. The tree and the template must outlive this.
    Properties(const Tree& tree, NodeId object, const Properties* type_template = nullptr);

    /// The object's own record of that name, or `no_node`.
    [[nodiscard]] NodeId own(std::string_view name) const;

    /// The three values after a property's name, types and flags. They are of no kind if there is no such property.
    [[nodiscard]] std::array<Value, 3> find(std::string_view name) const;

    [[nodiscard]] double number(std::string_view name, double fallback) const;
    [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
    [[nodiscard]] bool flag(std::string_view name) const { return number(name, 0) != 0; }

private:
    const Tree* tree_;
    const Properties* template_;
    std::vector<std::pair<std::string_view, NodeId>> records_;
};

/// The ObjectType record of `type` ("Model") under Definitions, or `no_node`.
[[nodiscard]] NodeId find_definition(const Tree& tree, std::string_view type);

/// The default properties of objects of `type`.
[[nodiscard]] Properties template_of(const Tree& tree, std::string_view type);

/// The name of the object in `node`, without its class.
[[nodiscard]] std::string object_name(const Tree& tree, NodeId node);

}  // namespace footplant::fbx
