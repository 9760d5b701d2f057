#include "footplant/io/fbx/binary.h"

#include "footplant/io/limits.h"

namespace footplant::fbx::binary {
namespace {

constexpr std::size_t first_record = header.size() + sizeof(std::uint32_t);
constexpr std::string_view cut_short = "the file is cut short; copy or export it again";
constexpr std::string_view text_mode =
    "the file was damaged by a transfer in text mode; copy it again as binary (for Git: `*.fbx binary` in "
    ".gitattributes)";

/// Takes bytes from the values of one record.
class Cursor {
public:
    Cursor(const Tree& tree, std::size_t& offset, std::size_t end) : tree_(&tree), offset_(&offset), end_(end) {}

    std::string_view take(std::size_t size) {
        if (size > end_ - *offset_) {
            tree_->damaged_at(*offset_, "a value runs past the end of its record");
        }
        *offset_ += size;
        return {tree_->bytes.data() + *offset_ - size, size};
    }

    template <typename Number>
    Number take() {
        return load<Number>(take(sizeof(Number)).data());
    }

private:
    const Tree* tree_;
    std::size_t* offset_;
    std::size_t end_;
};

Value integer_value(std::int64_t number) {
    return {.kind = Value::Kind::integer, .integer = number, .real = static_cast<double>(number)};
}

Value array_value(const Tree& tree, std::size_t place, char code, Cursor& cursor) {
    constexpr std::uint64_t best_deflate_ratio = 1032;
    const auto count = cursor.take<std::uint32_t>();
    const auto encoding = cursor.take<std::uint32_t>();
    const std::string_view stored = cursor.take(cursor.take<std::uint32_t>());
    const std::uint64_t size = std::uint64_t{count} * element_size(code);
    if (size > limits::array_bytes) {
        tree.damaged_at(place, "an array claims " + std::to_string(size) + " bytes, and the limit is " +
                                   std::to_string(limits::array_bytes));
    }
    if (encoding > 1 || (encoding == 0 ? size != stored.size() : size > stored.size() * best_deflate_ratio)) {
        tree.damaged_at(place, "an array does not hold the " + std::to_string(count) + " values that it claims");
    }
    return {.kind = Value::Kind::array, .element = code, .deflated = encoding == 1, .integer = count, .bytes = stored};
}

std::uint64_t load_offset(const Tree& tree, std::size_t place) {
    const char* bytes = tree.bytes.data() + place;
    return offset_size(tree.version) == sizeof(std::uint64_t) ? load<std::uint64_t>(bytes) : load<std::uint32_t>(bytes);
}

bool is_terminator(const Tree& tree, std::size_t place) {
    return load_offset(tree, place) == 0 && tree.bytes[place + record_header_size(tree.version) - 1] == 0;
}

/// The end of a record that gives zero for it. The records after its values are its children if the terminator that
/// follows them is not that of the block around it, which ends at `limit` or, at the top, at the footer.
std::size_t unstated_end(const Tree& tree, std::size_t values_end, std::size_t limit, int depth) {
    const std::size_t size = record_header_size(tree.version);
    const std::size_t footer = depth == 0 ? footer_id_size + footer_alignment + footer_tail_size : 0;
    for (std::size_t next = values_end; next < limit && limit - next > size + footer; next = load_offset(tree, next)) {
        if (is_terminator(tree, next)) {
            return next + size;
        }
        if (load_offset(tree, next) <= next) {
            break;
        }
    }
    return values_end;
}

std::size_t read_block(Tree& tree, NodeId parent, std::size_t offset, std::size_t end, int depth);

/// Reads the record at `begin`, which must lie within `limit`, and gives its end.
std::size_t read_record(Tree& tree, std::size_t begin, std::size_t limit, int depth) {
    const std::size_t width = offset_size(tree.version);
    const std::uint64_t values_size = load_offset(tree, begin + 2 * width);
    const std::size_t name_begin = begin + record_header_size(tree.version);
    const std::size_t values_begin = name_begin + load<std::uint8_t>(&tree.bytes[name_begin - 1]);
    std::uint64_t end = load_offset(tree, begin);
    if (end == 0 && values_size < limit) {
        end = unstated_end(tree, values_begin + values_size, limit, depth);
    }
    if (depth == 0 && end > limit && !tree.bytes.ends_with(end_mark)) {
        tree.fail_at(limit, cut_short);
    }
    if (end > limit || end < values_begin || values_size > end - values_begin) {
        tree.damaged_at(begin, "a record does not fit where it stands");
    }
    const std::size_t values_end = values_begin + values_size;
    std::size_t offset = values_begin;
    for (std::uint64_t left = load_offset(tree, begin + width); left > 0; --left) {
        (void)read_value(tree, offset, values_end);
    }
    if (offset != values_end) {
        tree.damaged_at(begin, "a record has more bytes than its values");
    }
    const auto node = static_cast<NodeId>(tree.nodes.size());
    tree.nodes.push_back({.begin = static_cast<std::uint32_t>(begin),
                          .name_begin = static_cast<std::uint32_t>(name_begin),
                          .name_size = static_cast<std::uint32_t>(values_begin - name_begin),
                          .values_begin = static_cast<std::uint32_t>(values_begin),
                          .values_end = static_cast<std::uint32_t>(values_end),
                          .end = static_cast<std::uint32_t>(end)});
    if (read_block(tree, node, values_end, end, depth + 1) != end) {
        tree.damaged_at(begin, "a record goes on after its last child");
    }
    return end;
}

/// Reads the children of `parent` and their terminator, if they have one, and gives the offset after them.
std::size_t read_block(Tree& tree, NodeId parent, std::size_t offset, std::size_t end, int depth) {
    if (depth > limits::nesting) {
        tree.damaged_at(offset, "records are nested more than " + std::to_string(limits::nesting) + " deep");
    }
    while (end - offset >= record_header_size(tree.version)) {
        if (is_terminator(tree, offset)) {
            tree.nodes[parent].block_end = static_cast<std::uint32_t>(offset);
            offset += record_header_size(tree.version);
            break;
        }
        offset = read_record(tree, offset, end, depth);
    }
    tree.nodes[parent].after = static_cast<NodeId>(tree.nodes.size());
    return offset;
}

/// Whether every line feed follows a carriage return, as it does by chance in no binary file.
bool has_only_crlf(std::string_view bytes) {
    constexpr int telling = 8;
    int count = 0;
    for (std::size_t at = bytes.find('\n', 1); at != std::string_view::npos; at = bytes.find('\n', at + 1), ++count) {
        if (bytes[at - 1] != '\r') {
            return false;
        }
    }
    return count >= telling;
}

}  // namespace

std::size_t element_size(char code) {
    switch (code) {
        case 'b':
        case 'c':
            return 1;
        case 'i':
        case 'f':
            return sizeof(float);
        case 'l':
        case 'd':
            return sizeof(double);
        default:
            return 0;
    }
}

int read_version(const Tree& tree) {
    const std::string_view bytes = tree.bytes;
    if (bytes.size() < first_record) {
        tree.fail_at(bytes.size(), cut_short);
    }
    const std::size_t order = header.size() - 1;
    if (!bytes.starts_with(header.substr(0, order)) || has_only_crlf(bytes)) {
        tree.fail_at(0, text_mode);
    }
    if (bytes[order] != 0) {
        tree.fail_at(order, "big-endian FBX is not read; export it again on a current computer");
    }
    return load<std::int32_t>(&bytes[header.size()]);
}

void read_nodes(Tree& tree) {
    constexpr std::size_t usual_record_size = 48;
    constexpr std::string_view replacement_character = "\xEF\xBF\xBD";
    const std::string_view last = tree.span(tree.bytes.size() - end_mark.size(), tree.bytes.size());
    if (last.find(replacement_character) != std::string_view::npos) {
        tree.fail_at(0, text_mode);
    }
    tree.nodes.reserve(std::min(tree.bytes.size() / usual_record_size, std::size_t{limits::joints}));
    tree.nodes.emplace_back();
    const std::size_t footer = read_block(tree, whole_file, first_record, tree.bytes.size(), 0);
    const std::size_t rest = tree.bytes.size() - footer;
    const std::size_t least_footer = footer_id_size + footer_tail_size;
    const bool whole_footer = tree.bytes.find(end_mark, footer) != std::string::npos;
    if (tree.nodes[whole_file].block_end == 0 || (!whole_footer && rest <= least_footer + footer_alignment)) {
        tree.fail_at(tree.bytes.size(), cut_short);
    }
    tree.nodes[whole_file].end = static_cast<std::uint32_t>(footer);
}

Value read_value(const Tree& tree, std::size_t& offset, std::size_t end) {
    const std::size_t place = offset;
    Cursor cursor(tree, offset, end);
    const char code = cursor.take<char>();
    switch (code) {
        case 'B':
        case 'C':
        case 'Z':
            return integer_value(cursor.take<std::uint8_t>());
        case 'Y':
            return integer_value(cursor.take<std::int16_t>());
        case 'I':
            return integer_value(cursor.take<std::int32_t>());
        case 'L':
            return integer_value(cursor.take<std::int64_t>());
        case 'F':
            return {.kind = Value::Kind::real, .real = cursor.take<float>()};
        case 'D':
            return {.kind = Value::Kind::real, .real = cursor.take<double>()};
        case 'S':
        case 'R':
            return {.kind = Value::Kind::text, .bytes = cursor.take(cursor.take<std::uint32_t>())};
        default:
            if (element_size(code) == 0) {
                tree.damaged_at(place, "a value is of no known type");
            }
            return array_value(tree, place, code, cursor);
    }
}

}  // namespace footplant::fbx::binary
