#pragma once

#include <string>

#include "footplant/error.h"
#include "support/catch.h"

namespace footplant::test {

/// Checks that `action` throws an Error whose message has each of `phrases`.
template <typename Action>
void check_refusal(const Action& action, std::initializer_list<std::string_view> phrases) {
    std::string message = "(no refusal)";
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        message = error.what();
    }
    for (const std::string_view phrase : phrases) {
        INFO(message << "\nshould have: " << phrase);
        CHECK(message.find(phrase) != std::string::npos);
    }
}

}  // namespace footplant::test
