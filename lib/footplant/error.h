#pragma once

#include <stdexcept>
#include <string>

namespace footplant {

/// Input that cannot be used. The message names the file, the place and the way out.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A sound file with no animation or no legs: a prop, a face, a mesh. A batch skips it.
class NothingToClean : public Error {
public:
    using Error::Error;
};

/// Something that fell short, or a guess that deserves a look.
struct Warning {
    std::string code;  ///< Stable and in snake_case: scripts match on it.
    std::string message;
    int start = 0;  ///< The frames it concerns, `end` exclusive. Equal when it concerns no frames in particular.
    int end = 0;
    std::string foot;  ///< Empty when it concerns no one foot.
};

}  // namespace footplant
