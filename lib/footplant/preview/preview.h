#pragma once

// The pages that --preview writes. Each is one file that needs no other, and holds no path of the machine.

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "footplant/io/document.h"

namespace footplant {

/// What follows a clip's name in the name of its page.
inline constexpr std::string_view page_suffix = ".html";

/// How a clip was worked on, for the page's link to the index and for what it saves.
struct Invocation {
    std::filesystem::path clip;  ///< From the input folder, and so also from the index.
    bool has_index = true;       ///< Otherwise the output was named as a file.
    bool replaces_input = false;
    std::string corrections = "[]";          ///< The takes that were corrected earlier, as JSON. A new file keeps them.
    std::vector<TakeResult> without_ranges;  ///< If any take has ranges: all the takes, with all their contacts.
};

/// The page of one file. `cleaned` is what `clean` made of `original`, or null after `annotate`.
[[nodiscard]] std::string clip_page(const Document& original, const Document* cleaned, const Result& result,
                                    const Invocation& invocation);

/// A clip that has no page.
struct MissingPage {
    std::string clip;    ///< Its path from the index, with forward slashes.
    std::string status;  ///< "failed", "skipped" or "excluded".
    std::string message;
};

/// Brings index.html in `folder` up to date. It lists those of `files`, given by their paths from there, that are the
/// pages of clips, and `missing`. Clips that it listed as missing stay so, unless `is_covered` says that this run
/// speaks for them. Throws Error, rather than replace it, if the index.html that is there is someone else's.
void write_index_page(const std::filesystem::path& folder, const std::vector<std::string>& files,
                      const std::vector<MissingPage>& missing,
                      const std::function<bool(const std::string& clip)>& is_covered);

}  // namespace footplant
