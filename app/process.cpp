#include "app/process.h"

#ifdef _WIN32
#define NOMINMAX
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>

#include <csignal>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <new>

#include "footplant/io/platform.h"

namespace footplant::app {

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
    const auto console = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
#else
    return isatty(fileno(stream)) != 0;
#endif
}

void survive_failed_writes() {
#ifndef _WIN32
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
}

// NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet.
void tune_heap() {
#ifdef __GLIBC__
    constexpr int largest_from_heap = 32 << 20;  // The most that glibc allows.
    constexpr int in_large_pages = 256 << 20;    // Of address space. Only what is used takes memory.
    constexpr int usual_mappings = 65536;
    if (mallopt(M_MMAP_THRESHOLD, largest_from_heap) != 1 || mallopt(M_TRIM_THRESHOLD, 2 * in_large_pages) != 1) {
        return;
    }
    // With mappings forbidden this block comes from the heap, which keeps it, and the advice, once it is freed.
    mallopt(M_MMAP_MAX, 0);
    if (void* const block = ::operator new(in_large_pages, std::nothrow)) {
        prefer_large_pages(block, in_large_pages);
        ::operator delete(block);
    }
    mallopt(M_MMAP_MAX, usual_mappings);
#endif
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace footplant::app
