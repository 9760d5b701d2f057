#include "footplant/io/robot/xml.h"

#include "footplant/error.h"
#include "footplant/io/encoding.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::robot {

namespace fs = std::filesystem;

XmlFiles::XmlFiles(std::string bytes, const fs::path& path) {
    add_includes(add_file(std::move(bytes), path), path.parent_path(), 0);
}

Element XmlFiles::add_file(std::string bytes, const fs::path& path) {
    File& file = files_.emplace_back(File{{std::move(bytes), path}, {}});
    const std::string_view text = file.source.text();
    const pugi::xml_parse_result result =
        file.document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_no_document_element) {
        throw Error(path.string() + ": it is not XML; --robot takes an MJCF or a URDF file");
    }
    if (!result) {
        file.source.fail(
            std::min<std::size_t>(result.offset, text.size()),
            "the XML is broken (" + in_lower_case(result.description()) + "); correct it, or copy the file again");
    }
    return file.document.document_element();
}

void XmlFiles::add_includes(Element parent, const fs::path& folder, int depth) {
    if (depth > limits::depth) {
        fail(parent, "elements nest over " + std::to_string(limits::depth) + " deep, which is past the limits");
    }
    for (const Element child : parent.children()) {
        if (std::string_view(child.name()) != "include" || std::string_view(root().name()) != "mujoco") {
            add_includes(child, folder, depth + 1);
            continue;
        }
        // MuJoCo looks beside the main file, and then beside the one that includes it.
        const fs::path name = child.attribute("file").value();
        std::error_code absent;
        const fs::path beside_main = files_.front().source.path().parent_path() / name;
        const fs::path path = fs::is_regular_file(beside_main, absent) ? beside_main : folder / name;
        if (!fs::is_regular_file(path, absent)) {
            fail(child, "the included file " + excerpt(name.string()) + " is missing; put it beside the model");
        }
        if (std::ranges::any_of(files_,
                                [&](const File& file) { return fs::equivalent(file.source.path(), path, absent); })) {
            fail(child, excerpt(name.string()) + " is included twice, or the includes loop; remove this one");
        }
        add_includes(included_[child] = add_file(read_file(path), path), path.parent_path(), depth + 1);
    }
}

std::vector<fs::path> XmlFiles::paths() const {
    std::vector<fs::path> paths;
    std::ranges::transform(files_, std::back_inserter(paths), [](const File& file) { return file.source.path(); });
    return paths;
}

std::vector<Element> XmlFiles::children(Element parent, std::string_view name) const {
    std::vector<Element> found;
    for (const Element child : parent.children()) {
        if (const auto included = included_.find(child); included != included_.end()) {
            std::ranges::copy(children(included->second, name), std::back_inserter(found));
        } else if (child.type() == pugi::node_element && (name.empty() || name == child.name())) {
            found.push_back(child);
        }
    }
    return found;
}

bool XmlFiles::read(Element element, const char* attribute, std::span<double> numbers, std::size_t least) const {
    const pugi::xml_attribute own = element.attribute(attribute);
    std::size_t found = 0;
    for (std::string_view rest = trimmed(own.value()); !rest.empty(); ++found) {
        const std::string_view word = rest.substr(0, std::ranges::find_if(rest, is_blank) - rest.begin());
        const std::optional<double> value = number_from(word);
        if (!value || std::isnan(*value) || found == numbers.size()) {
            found = 0;
            break;
        }
        numbers[found] = std::clamp(*value, -limits::magnitude, limits::magnitude);
        rest = trimmed(rest.substr(word.size()));
    }
    if (!own.empty() && found < least) {
        fail(element, std::string(attribute) + '=' + excerpt(own.value()) + " must be " +
                          (numbers.size() == 1 ? "a number"
                                               : (least < numbers.size() ? "up to " : "") +
                                                     std::to_string(numbers.size()) + " numbers") +
                          "; correct it");
    }
    return !own.empty();
}

double XmlFiles::number(Element element, const char* attribute, double usual) const {
    read(element, attribute, {&usual, 1}, 1);
    return usual;
}

Vec3 XmlFiles::vector(Element element, const char* attribute, Vec3 usual) const {
    read(element, attribute, {usual.data(), 3}, 3);
    return usual;
}

void XmlFiles::fail(Element element, const std::string& message) const {
    const auto file = std::ranges::find_if(files_, [&](const File& one) { return one.document == element.root(); });
    (file == files_.end() ? files_.front() : *file)
        .source.fail(std::max<std::ptrdiff_t>(element.offset_debug(), 0), message);
}

}  // namespace footplant::robot
