#pragma once

// The XML of a robot's model, with the files that it includes.

#include <deque>
#include <map>
#include <pugixml.hpp>
#include <span>

#include "footplant/core/motion/math.h"
#include "footplant/io/text_source.h"

namespace footplant::robot {

using Element = pugi::xml_node;

class XmlFiles {
public:
    /// Parses `bytes`, and each file that an `<include>` in an MJCF names. Throws Error if one is no XML, is missing or
    /// is included twice, which a loop of them is.
    XmlFiles(std::string bytes, const std::filesystem::path& path);

    [[nodiscard]] Element root() const { return files_.front().document.document_element(); }
    [[nodiscard]] std::vector<std::filesystem::path> paths() const;
    /// With the elements of an included file in the place of its `<include>`. Only those of that `name`, if any.
    [[nodiscard]] std::vector<Element> children(Element parent, std::string_view name = "") const;

    /// Reads up to as many as `numbers` has room for, and at least `least`. Returns whether the attribute is there.
    bool read(Element element, const char* attribute, std::span<double> numbers, std::size_t least) const;
    [[nodiscard]] double number(Element element, const char* attribute, double usual) const;
    [[nodiscard]] Vec3 vector(Element element, const char* attribute, Vec3 usual = Vec3::Zero()) const;

    /// Throws Error with the file and the line of `element`.
    [[noreturn]] void fail(Element element, const std::string& message) const;

private:
    struct File {
        TextSource source;
        pugi::xml_document document;
    };

    Element add_file(std::string bytes, const std::filesystem::path& path);
    void add_includes(Element parent, const std::filesystem::path& folder, int depth);

    std::deque<File> files_;
    std::map<Element, Element> included_;  ///< By `<include>`, the root of its file.
};

}  // namespace footplant::robot
