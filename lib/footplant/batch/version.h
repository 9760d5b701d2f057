#pragma once

#include <string_view>

namespace footplant::batch {

extern const std::string_view version;

/// A digest of the sources that this program was built from. With it in its keys, the cache holds between builds of
/// one version only if they are the same program.
extern const std::string_view source_digest;

}  // namespace footplant::batch
