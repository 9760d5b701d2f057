#pragma once

// A browser changes the name of what it saves: it replaces some characters, and numbers a second copy.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace footplant::batch {

/// Finds the labels that were saved from a clip's page. It lists each folder once.
class SavedLabels {
public:
    /// Their names are the clip's, then `mark`, and last ".json".
    explicit SavedLabels(std::string_view mark) : mark_(mark) {}

    /// Those in `folder` that are for `clip`: by their names, or where a name was changed, by the `source` in them.
    [[nodiscard]] std::vector<std::filesystem::path> find(const std::filesystem::path& folder,
                                                          const std::filesystem::path& clip);

private:
    struct File {
        std::filesystem::path path;
        std::string stem;
        std::optional<std::string> source;  ///< Read when it is first needed.
    };
    /// By what no browser changes of their stems.
    using Listing = std::multimap<std::string, File>;

    [[nodiscard]] Listing list(const std::filesystem::path& folder) const;

    std::string_view mark_;
    std::map<std::filesystem::path, Listing> listings_;
};

}  // namespace footplant::batch
