#pragma once

// What the program asks of the operating system for its whole process.

#include <cstdio>

namespace footplant::app {

/// Whether `stream` is a terminal that understands ANSI escape sequences.
[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Makes a write to a closed pipe, or past the limit on file size, fail with an error rather than end the process.
void survive_failed_writes();

/// Has the C library keep freed memory for reuse, and begin its heap with large pages, where it can be told to. Page
/// faults are otherwise a fifth of a long job. It affects the whole process, so it is for the top of `main`.
void tune_heap();

}  // namespace footplant::app
