#include "footplant/batch/side_files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "footplant/error.h"
#include "footplant/io/arrays/npy_file.h"
#include "footplant/io/encoding.h"
#include "footplant/io/files.h"
#include "footplant/preview/html.h"
#include "footplant/report/csv.h"

namespace footplant::batch {
namespace {

namespace fs = std::filesystem;

/// Version control or an editor may have changed its encoding and its line ends.
std::vector<std::string> lines_in(const fs::path& path) {
    std::string text = saved_text(read_file(path));
    std::erase(text, '\r');
    std::istringstream stream(text);
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

bool has_schema_and_key(const fs::path& path, std::string_view family, const char* key) {
    const auto json = nlohmann::json::parse(saved_text(read_file(path)), nullptr, false);
    return json.contains(key) && json.contains("schema") && json["schema"].is_string() &&
           json["schema"].get<std::string>().starts_with(family);
}

/// Corrections and labels have the same schema, and no `reader`.
bool is_report(const fs::path& path) {
    return has_schema_and_key(path, "footplant.contacts/", "reader");
}

bool is_page(const fs::path& path) {
    return !preview::summary_of_page(path).is_null();
}

bool is_events_file(const fs::path& path) {
    return has_schema_and_key(path, "footplant.events/", "takes");
}

bool is_root_file(const fs::path& path) {
    return has_schema_and_key(path, "footplant.root/", "takes");
}

bool is_contact_table(const fs::path& path) {
    const auto lines = lines_in(path);
    return !lines.empty() && lines.front() + "\r\n" == saved_text(contacts_csv({}));
}

bool is_contact_array(const fs::path& path) try {
    const arrays::NdArray array = arrays::array_in_npy(read_file(path), path.string());
    for (std::size_t index = 0; index < array.size(); ++index) {
        if (array.at(index) != 0 && array.at(index) != 1) {
            return false;
        }
    }
    return array.is_float() && array.shape().size() == 2 && array.shape().back() % 2 == 0;
} catch (const Error&) {
    return false;
}

/// A stamp is empty.
bool is_stamp(const fs::path& /*path*/) {
    return false;
}

/// One rule with no recipe: its target on the first line, and one name on each line after it.
bool is_depfile(const fs::path& path) {
    const auto lines = lines_in(path);
    const auto is_name = [&](const std::string& line) {
        return line.starts_with("  ") && line.ends_with(" \\") == (&line != &lines.back());
    };
    return !lines.empty() && lines.front().ends_with(lines.size() > 1 ? ": \\" : ":") &&
           std::all_of(lines.begin() + 1, lines.end(), is_name);
}

bool is_junit_report(const fs::path& path) {
    const auto lines = lines_in(path);
    const auto suites = std::ranges::count_if(
        lines, [](const std::string& line) { return line.find("<testsuite ") != std::string::npos; });
    return suites == 1 && lines.size() > 2 && lines[2].starts_with(R"(  <testsuite name="footplant")");
}

struct SideFileKind {
    bool (*is_ours)(const fs::path& path);
    const char* name;
    const char* flag;  ///< That says where it goes.
};

/// By SideFile.
constexpr std::array<SideFileKind, 9> side_file_kinds = {{
    {is_report, "a report", "-o"},
    {is_page, "a page", "-o"},
    {is_events_file, "an events file", "-o"},
    {is_root_file, "a file of root motion", "-o"},
    {is_contact_table, "a table of contacts", "-o"},
    {is_contact_array, "an array of contacts", "-o"},
    {is_stamp, "a stamp", "--stamp"},
    {is_depfile, "a depfile", "--depfile"},
    {is_junit_report, "a JUnit report", "--junit"},
}};

}  // namespace

bool has_content(const fs::path& path) {
    std::error_code absent;
    return fs::file_size(path, absent) > 0 && !absent;
}

void check_side_file(const fs::path& path, SideFile kind) {
    const auto& [is_ours, name, flag] = side_file_kinds.at(static_cast<std::size_t>(kind));
    if (has_content(path) && !is_ours(path)) {
        throw Error(fmt::format("{}: is not {} that footplant wrote, so it is kept; move it away, or choose another {}",
                                path.string(), name, flag));
    }
}

void write_side_file(const fs::path& path, SideFile kind, std::string_view bytes) {
    check_side_file(path, kind);
    write_file(path, bytes);
}

}  // namespace footplant::batch
