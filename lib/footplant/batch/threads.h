#pragma once

#include "footplant/core/motion/spread.h"

namespace footplant::batch {

/// Spreads work over a pool of `threads`, or of one for each core if that is zero. Work that is spread from within
/// other work shares the same threads. The pool ends with the last copy of what this returns, which is empty for one
/// thread.
[[nodiscard]] Spread thread_pool(int threads);

}  // namespace footplant::batch
