#pragma once

// The few things that standard C++ cannot do. No other file calls the operating system.

#include <cstdio>

namespace footplant {

/// Whether `stream` is a terminal that understands ANSI escape sequences.
[[nodiscard]] bool is_terminal(std::FILE* stream);

/// Makes a write to a closed pipe, or past the limit on file size, fail with an error rather than end the process.
void survive_failed_writes();

/// Asks that memory which is about to be filled come in large pages, where the system has them. For a long clip,
/// taking it a small page at a time costs more than reading the file.
void prefer_large_pages(void* memory, std::size_t size);

/// Has the C library keep freed memory for reuse, and begin its heap with large pages, where it can be told to. Page
/// faults are otherwise a fifth of a long job. It affects the whole process, so it is for the top of `main`.
void tune_heap();

}  // namespace footplant
