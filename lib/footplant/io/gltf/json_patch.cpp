#include "footplant/io/gltf/json_patch.h"

#include <algorithm>

#include "footplant/io/gltf/json.h"

namespace footplant::gltf {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view between_parts = " \t\r\n,:";

/// Where the string whose opening quote is at `at` has its closing one.
std::size_t closing_quote(std::string_view text, std::size_t at) {
    for (++at; text[at] != '"'; ++at) {
        at += text[at] == '\\' ? 1 : 0;
    }
    return at;
}

/// The value that `text` begins with.
std::string_view first_value(std::string_view text) {
    if (text.front() != '"' && text.front() != '{' && text.front() != '[') {
        return text.substr(0, text.find_first_of(" \t\r\n,]}"));
    }
    std::size_t at = 0;
    for (int depth = 0; at == 0 || depth > 0; ++at) {
        if (text[at] == '"') {
            at = closing_quote(text, at);
        } else if (text[at] == '{' || text[at] == '[') {
            ++depth;
        } else if (text[at] == '}' || text[at] == ']') {
            --depth;
        }
    }
    return text.substr(0, at);
}

}  // namespace

std::string_view JsonPatch::root() const {
    return first_value(text_.substr(text_.find('{')));
}

std::vector<std::string_view> JsonPatch::parts(std::string_view container) {
    std::vector<std::string_view> found;
    for (std::size_t at = container.find_first_not_of(between_parts, 1); at + 1 < container.size();
         at = container.find_first_not_of(between_parts, at + found.back().size())) {
        found.push_back(first_value(container.substr(at)));
    }
    return found;
}

std::string_view JsonPatch::member(std::string_view object, std::string_view key) {
    const std::vector<std::string_view> members = parts(object);
    std::string_view value;
    for (std::size_t index = 0; index < members.size(); index += 2) {
        if (json_unescaped(members[index]) == key) {
            value = members[index + 1];  // Of repeated keys the last counts, as it does for the parser.
        }
    }
    return value;
}

void JsonPatch::set(std::string_view object, std::string_view key, const std::string& value) {
    if (const std::string_view old = member(object, key); !old.empty()) {
        splices_.push_back({old, value});
    } else {
        append(object, json_string(key) + ":" + value);
    }
}

void JsonPatch::append(std::string_view array, const std::string& element) {
    splices_.push_back({array.substr(array.find_last_not_of(blanks, array.size() - 2) + 1, 0), "," + element});
}

std::string JsonPatch::result() const {
    std::vector<const Splice*> order;
    order.reserve(splices_.size());
    for (const Splice& splice : splices_) {
        order.push_back(&splice);
    }
    std::sort(order.begin(), order.end(), [](const Splice* one, const Splice* other) {
        return std::pair(one->old.data(), one) < std::pair(other->old.data(), other);
    });
    std::string patched;
    const char* copied = text_.data();
    for (const Splice* splice : order) {
        patched.append(copied, splice->old.data()).append(splice->text);
        copied = splice->old.data() + splice->old.size();
    }
    return patched.append(copied, text_.data() + text_.size());
}

}  // namespace footplant::gltf
