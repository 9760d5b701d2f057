#include "footplant/io/fbx/ascii.h"

#include <charconv>

#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::fbx::ascii {
namespace {

constexpr std::size_t not_found = std::string_view::npos;
constexpr std::string_view cut_short = "the file ends before its braces and quotes close; copy or export it again";

constexpr bool is_separator(char letter) {
    return letter == ',' || letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
}

constexpr bool ends_word(char letter) {
    return is_separator(letter) || letter == ':' || letter == '{' || letter == '}' || letter == '"' || letter == ';';
}

/// Passes white space, commas and comments.
std::size_t next_token(std::string_view text, std::size_t offset) {
    for (bool in_comment = false; offset < text.size(); ++offset) {
        const char letter = text[offset];
        in_comment = letter == ';' || (in_comment && letter != '\n' && letter != '\r');
        if (!in_comment && !is_separator(letter)) {
            break;
        }
    }
    return offset;
}

std::size_t word_end(std::string_view text, std::size_t offset) {
    while (offset < text.size() && !ends_word(text[offset])) {
        ++offset;
    }
    return offset;
}

/// The end of the value that begins at `offset`, or `offset` if a name, a brace or the end of the text is there.
std::size_t value_end(const Tree& tree, std::string_view text, std::size_t offset) {
    if (offset < text.size() && (text[offset] == '"' || text[offset] == '*')) {
        const std::size_t close = text.find(text[offset] == '"' ? '"' : '}', offset + 1);
        if (close == not_found) {
            tree.fail_at(text.size(), cut_short);
        }
        return close + 1;
    }
    const std::size_t end = word_end(text, offset);
    return end < text.size() && text[end] == ':' ? offset : end;
}

/// A number if all of `word` is one, else text.
Value word_value(std::string_view word) {
    const char* const first = word.data() + (word.starts_with('+') ? 1 : 0);
    const char* const last = word.data() + word.size();
    Value value{.kind = Value::Kind::integer, .bytes = word};
    if (const auto [stop, error] = std::from_chars(first, last, value.integer); stop == last && error == std::errc{}) {
        value.real = static_cast<double>(value.integer);
        return value;
    }
    value.integer = 0;
    value.real = std::numeric_limits<double>::quiet_NaN();  // Stays so if the number is out of range.
    const auto [stop, error] = std::from_chars(first, last, value.real);
    const bool is_number = error != std::errc::invalid_argument && (stop == last || *stop == '#');
    if (is_number && stop != last) {
        value.real = std::numeric_limits<double>::quiet_NaN();  // Windows prints 1.#QNAN and 1.#INF.
    }
    value.kind = is_number ? Value::Kind::real : Value::Kind::text;
    return value;
}

/// `*COUNT { a: ELEMENTS }`, from `begin` to `end`.
Value array_value(const Tree& tree, std::size_t begin, std::size_t end) {
    const std::string_view text = tree.span(0, end - 1);
    const std::size_t count_end = word_end(text, begin + 1);
    const Value count = word_value(tree.span(begin + 1, count_end));
    const std::size_t brace = next_token(text, count_end);
    if (count.kind != Value::Kind::integer || count.integer < 0 || brace == text.size() || text[brace] != '{') {
        tree.damaged_at(begin, "an array does not begin with its length and a brace");
    }
    const std::size_t colon = text.find(':', brace);
    const std::string_view elements = text.substr(colon == not_found ? brace + 1 : colon + 1);
    if (static_cast<std::uint64_t>(count.integer) > (elements.size() + 1) / 2) {
        tree.damaged_at(begin,
                        "an array does not hold the " + std::to_string(count.integer) + " values that it claims");
    }
    return {.kind = Value::Kind::array, .integer = count.integer, .bytes = elements};
}

std::size_t read_block(Tree& tree, NodeId parent, std::size_t offset, int depth);

/// Reads the record at `begin`, and gives its end.
std::size_t read_record(Tree& tree, std::size_t begin, int depth) {
    const std::string_view text = tree.bytes;
    const std::size_t colon = word_end(text, begin);
    if (colon == text.size() || text[colon] != ':' || colon == begin) {
        if (tree.nodes.size() == 1) {
            tree.fail_at(begin, "this is not an FBX file; export it again as FBX");
        }
        tree.damaged_at(begin, "a name and a colon should stand at " + excerpt(text.substr(begin, colon + 1 - begin)));
    }
    std::size_t end = colon + 1;
    std::size_t token = next_token(text, end);
    for (std::size_t stop = 0; (stop = value_end(tree, text, token)) != token; token = next_token(text, end)) {
        end = stop;
        if (text[token] == '*') {
            (void)array_value(tree, token, end);
        }
    }
    const auto node = static_cast<NodeId>(tree.nodes.size());
    tree.nodes.push_back({.begin = static_cast<std::uint32_t>(begin),
                          .name_begin = static_cast<std::uint32_t>(begin),
                          .name_size = static_cast<std::uint32_t>(colon - begin),
                          .values_begin = static_cast<std::uint32_t>(colon + 1),
                          .values_end = static_cast<std::uint32_t>(end),
                          .after = node + 1});
    if (token < text.size() && text[token] == '{') {
        const std::size_t close = read_block(tree, node, token + 1, depth + 1);
        if (close == text.size()) {
            tree.fail_at(close, cut_short);
        }
        tree.nodes[node].block_end = static_cast<std::uint32_t>(close);
        end = close + 1;
    }
    tree.nodes[node].end = static_cast<std::uint32_t>(end);
    return end;
}

/// Reads the children of `parent`, up to a closing brace or the end of the text, and gives the offset of that.
std::size_t read_block(Tree& tree, NodeId parent, std::size_t offset, int depth) {
    if (depth > limits::nesting) {
        tree.damaged_at(offset, "records are nested more than " + std::to_string(limits::nesting) + " deep");
    }
    const std::string_view text = tree.bytes;
    for (offset = next_token(text, offset); offset < text.size() && text[offset] != '}';) {
        offset = next_token(text, read_record(tree, offset, depth));
    }
    tree.nodes[parent].after = static_cast<NodeId>(tree.nodes.size());
    return offset;
}

}  // namespace

void read_nodes(Tree& tree) {
    if (tree.bytes.starts_with("\xFF\xFE") || tree.bytes.starts_with("\xFE\xFF")) {
        tree.fail_at(0, "the text is UTF-16, which FBX does not allow; save it as UTF-8");
    }
    tree.nodes.emplace_back();
    const std::size_t end = read_block(tree, whole_file, tree.bytes.starts_with(utf8_mark) ? utf8_mark.size() : 0, 0);
    if (end != tree.bytes.size()) {
        tree.damaged_at(end, "a brace closes that was never opened");
    }
    tree.nodes[whole_file].end = static_cast<std::uint32_t>(end);
}

Value read_value(const Tree& tree, std::size_t& offset, std::size_t end) {
    const std::string_view text = tree.span(0, end);
    const std::size_t begin = next_token(text, offset);
    offset = value_end(tree, text, begin);
    if (offset == begin) {
        return {};
    }
    if (text[begin] == '"') {
        return {.kind = Value::Kind::text, .bytes = tree.span(begin + 1, offset - 1)};
    }
    return text[begin] == '*' ? array_value(tree, begin, offset) : word_value(tree.span(begin, offset));
}

}  // namespace footplant::fbx::ascii
