#pragma once

// A zip archive in memory, through minizip.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace footplant::arrays {

/// Its functions throw Error, beginning with `place`, if the archive is damaged or past the limits.
struct ZipArchive {
    std::string bytes;
    std::string place;

    [[nodiscard]] std::vector<std::string> names() const;
    /// By name, enough of the start of each member to hold a header. It is empty if the member cannot be inflated.
    [[nodiscard]] std::map<std::string, std::string> starts() const;
    /// `budget` is the bytes that may still be inflated from this archive.
    [[nodiscard]] std::string read(const std::string& name, std::size_t& budget) const;
    /// The archive with new contents for some members, and those that it lacks at its end. Order, dates, compression
    /// and the other members stay. Each member's bytes begin at a multiple of `alignment`.
    [[nodiscard]] std::string with(std::map<std::string, std::string_view> contents, std::size_t alignment = 1) const;
};

}  // namespace footplant::arrays
