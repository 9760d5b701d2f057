#pragma once

// What standard C++ cannot do. No other file of the library calls the operating system.

#include <cstddef>

namespace footplant {

/// Asks that memory which is about to be filled come in large pages, where the system has them. For a long clip,
/// taking it a small page at a time costs more than reading the file.
void prefer_large_pages(void* memory, std::size_t size);

}  // namespace footplant
