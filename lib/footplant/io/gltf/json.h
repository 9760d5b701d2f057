#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace footplant::gltf {

/// A value in the JSON of a glTF file, or the lack of one. It knows its place, so that asking for the wrong kind of
/// value throws an Error such as "fox.glb: animations[0].samplers[2].input must be a whole number below 71".
class Json {
public:
    /// Throws Error, naming `file`, if `text` is not JSON or is nested too deeply.
    [[nodiscard]] static Json parse(std::string_view text, const std::string& file);

    [[nodiscard]] bool exists() const { return value_ != nullptr; }
    [[nodiscard]] Json operator[](const char* key) const;
    /// Of an array. Zero if there is no value.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Json at(std::size_t index) const;
    /// The element that `index`, another value of the file, refers to.
    [[nodiscard]] Json at(const Json& index) const { return at(index.whole_below(size())); }

    /// Every text at any depth within an `extensions` whose key is `uri` or ends in `Uri`.
    [[nodiscard]] std::vector<std::string_view> extension_uris() const;
    /// Null if there is no value.
    [[nodiscard]] const nlohmann::json* value() const { return value_; }

    [[nodiscard]] std::size_t whole_below(std::size_t limit) const;
    [[nodiscard]] bool is_true() const;
    /// Empty if there is no value.
    [[nodiscard]] std::string_view text() const;
    /// Fills `numbers` from an array of just that length. Leaves them as they are if there is no value.
    void read_numbers(std::span<double> numbers) const;

    /// Throws Error with the file, the place and `complaint`.
    [[noreturn]] void fail(const std::string& complaint) const;

private:
    struct Root;

    Json(std::shared_ptr<const Root> root, const nlohmann::json* value, std::string place);

    std::shared_ptr<const Root> root_;
    const nlohmann::json* value_;
    std::string place_;
};

/// The shortest JSON that reads back as `value`, which must be finite.
[[nodiscard]] std::string json_number(double value);

/// `items`, which are JSON already, as an array.
[[nodiscard]] std::string json_array(const std::vector<std::string>& items);

/// `members`, whose values are JSON already, as an object.
[[nodiscard]] std::string json_object(const std::vector<std::pair<std::string_view, std::string>>& members);

/// `text`, in which nothing needs to be escaped, as a string.
[[nodiscard]] std::string json_string(std::string_view text);

/// The text that a JSON string, given with its quotes, stands for.
[[nodiscard]] std::string json_unescaped(std::string_view quoted);

}  // namespace footplant::gltf
