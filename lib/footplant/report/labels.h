#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "footplant/io/document.h"
#include "footplant/options.h"

namespace footplant {

/// The contacts of a report, read back as labels. Only `name`, `start` and `end` are needed in it.
/// Every Error that it throws names the report and the entry, as in `takes[0].feet[1].toe[2]`.
class ReportLabels {
public:
    /// Parses the `bytes` of the report called `name`, for a file that has `takes`.
    ReportLabels(std::string_view bytes, const std::string& name, const std::vector<TakeInfo>& takes);

    /// The labels of each foot of `take`, or nothing if the report leaves the take out. It fits Options::labels.
    /// A foot, toe or heel that a listed take leaves out has no contacts. A listed foot is matched by its `joints` if
    /// the clip has them, and otherwise by its `name`.
    [[nodiscard]] std::optional<std::vector<FootLabels>> operator()(const TakeResult& take) const;

    /// Whether some foot that the report lists for `take` can be matched only by its name.
    [[nodiscard]] bool relies_on_names(const TakeResult& take) const;

    /// The same for Options::support_labels. Those of a take that has no list of `supports` are to be found, and one
    /// that the list leaves out has no contacts.
    [[nodiscard]] std::optional<SupportLabels> supports(const TakeResult& take) const;

    /// What was read, as the `takes` of a report of labels. `takes` are those that it was made with.
    [[nodiscard]] std::string takes_json(const std::vector<TakeInfo>& takes, bool with_joints = false) const;

    /// Throws if an entry for one of the takes of `result` names a character that is not there.
    void check_characters(const Result& result) const;

private:
    /// Of a foot or a support.
    template <typename Labels>
    struct Entry {
        std::string place;
        std::string name;
        Labels labels;
        std::vector<std::string> joints;  ///< Of a foot, from the hip down, if the report gives them.
    };
    using SupportEntry = Entry<std::vector<FrameRange>>;
    struct TakeEntry {
        std::string place;
        int take = 0;  ///< Index into the file's takes.
        std::string character;
        std::vector<Entry<FootLabels>> feet;
        std::optional<std::vector<SupportEntry>> supports;
    };

    [[nodiscard]] const TakeEntry* find(int take, const std::string& character) const;

    std::vector<TakeEntry> entries_;
    std::map<std::pair<int, std::string>, std::size_t> places_;  ///< Among those, by take and character.
};

}  // namespace footplant
