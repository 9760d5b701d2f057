#include "footplant/io/fbx/patch.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "footplant/io/fbx/ascii.h"
#include "footplant/io/fbx/binary.h"

namespace footplant::fbx {
namespace {

using Splice = Patch::Splice;

/// Appends records to `out` in the binary syntax.
class BinaryWriter {
public:
    BinaryWriter(std::string& out, int version) : out_(&out), version_(version) {}

    void write(const Record& record) {
        const std::size_t begin = out_->size();
        write_terminator();
        out_->back() = static_cast<char>(record.name.size());
        *out_ += record.name;
        const std::size_t values_begin = out_->size();
        for (const Field& field : record.fields) {
            std::visit([this](const auto& value) { write_value(value); }, field);
        }
        set_offset(begin + binary::offset_size(version_), record.fields.size());
        set_offset(begin + 2 * binary::offset_size(version_), out_->size() - values_begin);
        for (const Record& child : record.children) {
            write(child);
        }
        if (!record.children.empty() || record.fields.empty()) {
            write_terminator();
        }
        set_offset(begin, out_->size());
    }

    void write_terminator() { out_->append(binary::record_header_size(version_), '\0'); }

    void set_offset(std::size_t place, std::uint64_t offset) {
        std::memcpy(&(*out_)[place], &offset, binary::offset_size(version_));
    }

    template <typename Number>
    void write_number(Number number) {
        out_->append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
    }

private:
    template <typename Number>
    void write_scalar(char code, Number number) {
        *out_ += code;
        write_number(number);
    }

    template <typename Number>
    void write_array(char code, const std::vector<Number>& numbers) {
        const std::size_t size = numbers.size() * sizeof(Number);
        write_scalar(code, static_cast<std::uint32_t>(numbers.size()));
        write_number(std::uint32_t{0});  // Not compressed.
        write_number(static_cast<std::uint32_t>(size));
        out_->append(reinterpret_cast<const char*>(numbers.data()), size);
    }

    void write_value(std::int32_t number) { write_scalar('I', number); }
    void write_value(std::int64_t number) { write_scalar('L', number); }
    void write_value(double number) { write_scalar('D', number); }
    void write_value(const std::string& text) {
        write_scalar('S', static_cast<std::uint32_t>(text.size()));
        *out_ += text;
    }
    void write_value(const ObjectName& object) {
        write_value(object.name + std::string(binary::name_separator) + object.kind);
    }
    void write_value(const std::vector<std::int32_t>& numbers) { write_array('i', numbers); }
    void write_value(const std::vector<std::int64_t>& numbers) { write_array('l', numbers); }
    void write_value(const std::vector<float>& numbers) { write_array('f', numbers); }
    void write_value(const FloatBits& floats) { write_array('f', floats.bits); }

    std::string* out_;
    int version_;
};

/// Appends records to `out` in the ASCII syntax, laid out as Autodesk's SDK does it.
class AsciiWriter {
public:
    /// `line_start` is the line end and the indentation that come before a record.
    AsciiWriter(std::string& out, std::string line_start) : out_(&out), line_start_(std::move(line_start)) {}

    void write(const Record& record) {
        *out_ += record.name + ": ";
        for (const Field& field : record.fields) {
            *out_ += &field == record.fields.data() ? "" : ", ";
            std::visit([this](const auto& value) { write_value(value); }, field);
        }
        if (!record.children.empty() || record.fields.empty()) {
            write_block(record.children);
        }
    }

    void write_block(const std::vector<Record>& children) {
        *out_ += " {";
        write_children(children);
        *out_ += line_start_ + "}";
    }

    void write_children(const std::vector<Record>& children) {
        AsciiWriter inner(*out_, line_start_ + "\t");
        for (const Record& child : children) {
            *out_ += inner.line_start_;
            inner.write(child);
        }
    }

private:
    template <typename Number>
    void write_value(Number number) {
        std::array<char, std::numeric_limits<double>::max_digits10 * 2> digits{};
        out_->append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
    }

    template <typename Number>
    void write_value(const std::vector<Number>& numbers) {
        constexpr std::size_t per_line = 100;
        *out_ += '*' + std::to_string(numbers.size()) + " {" + line_start_ + "\ta: ";
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            if (index > 0) {
                *out_ += index % per_line == 0 ? "," + line_start_ : ",";
            }
            write_value(numbers[index]);
        }
        *out_ += line_start_ + "}";
    }

    void write_value(const std::string& text) {
        *out_ += '"';
        for (const char letter : text) {
            *out_ += letter == '"' ? ascii::quote_entity : std::string_view(&letter, 1);
        }
        *out_ += '"';
    }
    void write_value(const ObjectName& object) {
        write_value(object.kind + std::string(ascii::name_separator) + object.name);
    }
    void write_value(const FloatBits& floats) {
        write_value(std::vector<std::int32_t>(floats.bits.begin(), floats.bits.end()));
    }

    std::string* out_;
    std::string line_start_;
};

/// The line end and the indentation of the line that holds `offset`.
std::string line_start_at(const Tree& tree, std::size_t offset) {
    const std::string_view before = tree.span(0, offset);
    std::size_t start = before.find_last_of("\r\n");
    if (start == std::string_view::npos) {
        return "\n";
    }
    const std::size_t end = std::min(before.find_first_not_of(" \t", start + 1), offset);
    start -= start > 0 && before.substr(start - 1, 2) == "\r\n" ? 1 : 0;
    return std::string(tree.span(start, end));
}

void write_ascii(const Tree& tree, const Splice& splice, std::string& out) {
    if (splice.parent == no_node) {
        for (const Record& record : splice.records) {
            AsciiWriter(out, line_start_at(tree, splice.begin)).write(record);
        }
        return;
    }
    const Node& parent = tree.nodes[splice.parent];
    AsciiWriter writer(out, line_start_at(tree, parent.begin));
    if (parent.block_end == 0) {
        writer.write_block(splice.records);
    } else {
        writer.write_children(splice.records);
    }
}

void write_binary(const Tree& tree, const Splice& splice, std::string& out) {
    BinaryWriter writer(out, tree.version);
    for (const Record& record : splice.records) {
        writer.write(record);
    }
    if (splice.parent != no_node && tree.nodes[splice.parent].block_end == 0) {
        writer.write_terminator();
    }
}

/// Where a child is added to `parent`: in text, straight after its last token, so that its brace keeps its line.
std::size_t append_place(const Tree& tree, NodeId parent) {
    const Node& node = tree.nodes[parent];
    if (node.block_end == 0) {
        return node.end;
    }
    return tree.binary ? node.block_end : tree.bytes.find_last_not_of(" \t\r\n", node.block_end - 1) + 1;
}

/// A splice that has been made, and where its new bytes end.
struct Made {
    const Splice* splice;
    std::size_t new_end;
};

/// Where the byte at `offset` is now, if just the splices before `next` lie before it.
std::size_t moved(std::size_t offset, const std::vector<Made>& made, std::vector<Made>::const_iterator next) {
    return next == made.begin() ? offset : offset - std::prev(next)->splice->end + std::prev(next)->new_end;
}

/// Every binary record holds the offset of its own end, which moves with each splice before it.
void correct_offsets(const Tree& tree, const std::vector<Made>& made, std::string& out) {
    BinaryWriter writer(out, tree.version);
    auto next = made.begin();
    for (NodeId id = whole_file + 1; id < tree.nodes.size(); ++id) {
        const Node& node = tree.nodes[id];
        while (next != made.end() && next->splice->end <= node.begin) {
            ++next;
        }
        if (next != made.end() && next->splice->begin <= node.begin) {
            continue;  // It was replaced.
        }
        auto past = next;
        const auto is_inside = [&](const Splice& splice) {
            return splice.begin < node.end || (splice.parent >= id && splice.parent < node.after);
        };
        while (past != made.end() && is_inside(*past->splice)) {
            ++past;
        }
        writer.set_offset(moved(node.begin, made, next), moved(node.end, made, past));
    }
}

/// Autodesk's SDK loads an empty scene unless the footer keeps its id and its alignment.
void write_footer(std::string_view footer, std::string& out) {
    const std::size_t mark = footer.find(binary::end_mark);
    const std::size_t size = mark + binary::end_mark.size();
    if (mark == std::string_view::npos || size < binary::footer_id_size + binary::footer_tail_size) {
        out += footer;
        return;
    }
    out += footer.substr(0, binary::footer_id_size);
    out.append(binary::footer_alignment - out.size() % binary::footer_alignment, '\0');
    out += footer.substr(size - binary::footer_tail_size);
}

}  // namespace

Record property_record(std::string name, std::string type, std::string flags, std::vector<Field> values) {
    values.insert(values.begin(), {std::move(name), std::move(type), std::string(), std::move(flags)});
    return {"P", std::move(values)};
}

Record connection_record(std::int64_t source, std::int64_t target, std::string property) {
    if (property.empty()) {
        return {"C", {"OO", source, target}};
    }
    return {"C", {"OP", source, target, std::move(property)}};
}

void Patch::replace(NodeId node, Record record) {
    remove(node);
    splices_.back().records.push_back(std::move(record));
}

void Patch::remove(NodeId node) {
    splices_.push_back({.begin = tree_->nodes[node].begin, .end = tree_->nodes[node].end});
}

void Patch::append(NodeId parent, Record record) {
    auto splice = std::ranges::find_if(splices_, [&](const Splice& s) { return s.parent == parent; });
    if (splice == splices_.end()) {
        const std::size_t place = append_place(*tree_, parent);
        splice = splices_.insert(splices_.begin(), {.begin = place, .end = place, .parent = parent});
    }
    splice->records.push_back(std::move(record));
}

std::string Patch::bytes() const {
    std::vector<Made> made;
    made.reserve(splices_.size());
    for (const Splice& splice : splices_) {
        made.push_back({&splice, 0});
    }
    // Of two parents that end at one place, the inner has the greater id, and its children come first.
    std::sort(made.begin(), made.end(), [](const Made& first, const Made& second) {
        return std::tie(first.splice->begin, first.splice->end, second.splice->parent) <
               std::tie(second.splice->begin, second.splice->end, first.splice->parent);
    });
    std::string out;
    out.reserve(2 * tree_->bytes.size());
    std::size_t copied = 0;
    for (auto& [splice, new_end] : made) {
        if (splice->begin < copied) {
            tree_->damaged_at(splice->begin, "one record serves two purposes");
        }
        out += tree_->span(copied, splice->begin);
        (tree_->binary ? write_binary : write_ascii)(*tree_, *splice, out);
        copied = splice->end;
        new_end = out.size();
    }
    const std::size_t footer = tree_->nodes[whole_file].end;
    out += tree_->span(copied, footer);
    if (tree_->binary) {
        correct_offsets(*tree_, made, out);
        write_footer(tree_->span(footer, tree_->bytes.size()), out);
    }
    return out;
}

}  // namespace footplant::fbx
