#include "footplant/io/platform.h"

#include <memory>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace footplant {

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t large_page = std::size_t{2} << 20;
    if (std::align(large_page, large_page, memory, size) != nullptr) {
        static_cast<void>(madvise(memory, size - size % large_page, MADV_HUGEPAGE));
    }
#endif
}

}  // namespace footplant
