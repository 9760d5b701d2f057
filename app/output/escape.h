#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace footplant::app {

/// `text` with each of the listed characters replaced.
[[nodiscard]] std::string escaped(std::string_view text,
                                  std::initializer_list<std::pair<char, std::string_view>> replacements);

/// `text` as one line of valid UTF-8 that cannot steer a terminal: control characters are spelled out, as in `\x1b`.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace footplant::app
