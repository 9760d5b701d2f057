#pragma once

#include "footplant/core/analysis/support.h"

namespace footplant {

/// The contacts of all the feet against the ground of `support`, decoded together by Viterbi's algorithm.
[[nodiscard]] Contacts track_contacts(const Body& body, const SupportEstimate& support, const Spread& spread);

}  // namespace footplant
