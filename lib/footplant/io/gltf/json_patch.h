#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace footplant::gltf {

/// Changes some values in JSON text and leaves every other byte alone: spacing, order and the spelling of numbers.
/// A value is named by its own text, as a view into the whole. The text must be valid JSON, and outlive the patch.
class JsonPatch {
public:
    explicit JsonPatch(std::string_view text) : text_(text) {}

    [[nodiscard]] std::string_view root() const;
    /// Empty if `object` has no such member.
    [[nodiscard]] static std::string_view member(std::string_view object, std::string_view key);
    /// The elements of an array; or the keys and values of an object, in turn.
    [[nodiscard]] static std::vector<std::string_view> parts(std::string_view container);

    /// Replaces or adds a member of an object that is not empty.
    void set(std::string_view object, std::string_view key, const std::string& value);
    /// Adds to an array that is not empty.
    void append(std::string_view array, const std::string& element);

    [[nodiscard]] std::string result() const;

private:
    struct Splice {
        std::string_view old;
        std::string text;
    };

    std::string_view text_;
    std::vector<Splice> splices_;
};

}  // namespace footplant::gltf
