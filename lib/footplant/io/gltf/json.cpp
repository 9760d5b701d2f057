#include "footplant/io/gltf/json.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "footplant/error.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::gltf {
namespace {

/// Checked on the text, so that a file past the limit costs no memory.
bool is_too_deep(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size() && depth <= limits::nesting; ++at) {
        const char letter = text[at];
        if (in_string) {
            at += letter == '\\' ? 1 : 0;
            in_string = letter != '"';
        } else if (letter == '[' || letter == '{') {
            ++depth;
        } else if (letter == ']' || letter == '}') {
            depth = std::max(depth - 1, 0);
        } else {
            in_string = letter == '"';
        }
    }
    return depth > limits::nesting;
}

std::string syntax_message(std::string_view text, std::size_t bytes_read) {
    const std::string_view before = text.substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
    const std::string line = ":" + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) + ": ";
    if (before.size() == text.size()) {
        return line + "the JSON ends early: the file is cut short; copy or export it again";
    }
    const std::string_view rest = text.substr(before.size());
    return line + "not the UTF-8 JSON that glTF must be, at " + excerpt(rest.substr(0, rest.find_first_of("\r\n", 1)));
}

void collect_uris(const nlohmann::json& value, bool in_extension, std::vector<std::string_view>& uris) {
    for (auto member = value.begin(); member != value.end(); ++member) {
        const std::string_view key = value.is_object() ? std::string_view(member.key()) : "";
        if (member->is_structured() && key != "extras") {
            collect_uris(*member, in_extension || key == "extensions", uris);
        } else if (in_extension && member->is_string() && (key == "uri" || key.ends_with("Uri"))) {
            uris.emplace_back(member->get_ref<const std::string&>());
        }
    }
}

}  // namespace

struct Json::Root {
    std::string file;
    nlohmann::json value;
};

Json::Json(std::shared_ptr<const Root> root, const nlohmann::json* value, std::string place)
    : root_(std::move(root)),
      value_(value != nullptr && value->is_null() ? nullptr : value),
      place_(std::move(place)) {}

Json Json::parse(std::string_view text, const std::string& file) {
    if (is_too_deep(text)) {
        throw Error(file + ": the JSON is nested deeper than the limit of " + std::to_string(limits::nesting));
    }
    try {
        const auto root = std::make_shared<const Root>(Root{file, nlohmann::json::parse(text)});
        return {root, &root->value, ""};
    } catch (const nlohmann::json::parse_error& error) {
        throw Error(file + syntax_message(text, error.byte));
    } catch (const nlohmann::json::out_of_range&) {
        throw Error(file + ": the JSON has a number that is too large to hold");
    }
}

Json Json::operator[](const char* key) const {
    const nlohmann::json* member = nullptr;
    if (exists()) {
        if (!value_->is_object()) {
            fail("must be an object");
        }
        const auto found = value_->find(key);
        member = found == value_->end() ? nullptr : &*found;
    }
    return {root_, member, place_.empty() ? key : place_ + "." + key};
}

std::size_t Json::size() const {
    if (exists() && !value_->is_array()) {
        fail("must be an array");
    }
    return exists() ? value_->size() : 0;
}

Json Json::at(std::size_t index) const {
    return {root_, index < size() ? &(*value_)[index] : nullptr, place_ + "[" + std::to_string(index) + "]"};
}

std::vector<std::string_view> Json::extension_uris() const {
    std::vector<std::string_view> uris;
    if (exists()) {
        collect_uris(*value_, false, uris);
    }
    return uris;
}

std::size_t Json::whole_below(std::size_t limit) const {
    if (!exists()) {
        fail("is missing");
    }
    const double number = value_->is_number() ? value_->get<double>() : -1;
    if (number < 0 || number >= static_cast<double>(limit) || number != std::floor(number)) {
        fail("must be a whole number below " + std::to_string(limit));
    }
    return static_cast<std::size_t>(number);
}

bool Json::is_true() const {
    return exists() && value_->is_boolean() && value_->get<bool>();
}

std::string_view Json::text() const {
    if (exists() && !value_->is_string()) {
        fail("must be a string");
    }
    return exists() ? std::string_view(value_->get_ref<const std::string&>()) : "";
}

void Json::read_numbers(std::span<double> numbers) const {
    if (!exists()) {
        return;
    }
    const auto is_usable = [](const nlohmann::json& item) {
        return item.is_number() && std::abs(item.get<double>()) <= limits::magnitude;
    };
    if (size() != numbers.size() || !std::all_of(value_->begin(), value_->end(), is_usable)) {
        fail("must be " + std::to_string(numbers.size()) + " numbers of a usable size");
    }
    std::transform(value_->begin(), value_->end(), numbers.begin(),
                   [](const nlohmann::json& item) { return item.get<double>(); });
}

void Json::fail(const std::string& complaint) const {
    throw Error(root_->file + ": " + (place_.empty() ? "the JSON" : place_) + " " + complaint);
}

std::string json_number(double value) {
    constexpr std::size_t longest = 32;
    std::array<char, longest> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string json_array(const std::vector<std::string>& items) {
    std::string text = "[";
    for (const std::string& item : items) {
        text += text.size() > 1 ? "," : "";
        text += item;
    }
    return text + "]";
}

std::string json_object(const std::vector<std::pair<std::string_view, std::string>>& members) {
    std::string text = "{";
    for (const auto& [key, value] : members) {
        text += text.size() > 1 ? "," : "";
        text += json_string(key) + ":" + value;
    }
    return text + "}";
}

std::string json_string(std::string_view text) {
    return '"' + std::string(text) + '"';
}

std::string json_unescaped(std::string_view quoted) {
    return nlohmann::json::parse(quoted).get<std::string>();
}

}  // namespace footplant::gltf
