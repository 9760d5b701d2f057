#pragma once

// The keywords of a call, through the one table of settings.

#include <map>

#include "footplant/batch/request.h"

namespace footplant::python {

/// By the names in that table, or those with underscores.
using Keywords = std::map<std::string, Words>;

class UnknownKeyword : public Error {
public:
    using Error::Error;
};

/// Throws UnknownKeyword, or Error for a value that does not fit. Only a call on a file has keywords about files.
[[nodiscard]] batch::Request request_of(const Keywords& keywords, bool is_for_file);

/// By keyword, the words that it may be set to, if it has such a choice.
[[nodiscard]] Keywords known_keywords(bool is_for_file);

}  // namespace footplant::python
