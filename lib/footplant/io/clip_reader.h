#pragma once

#include <optional>
#include <string>
#include <vector>

#include "footplant/core/motion/spread.h"
#include "footplant/io/assimp_scene.h"
#include "footplant/options.h"

namespace footplant {

/// Reads the takes of a document through Assimp, or natively where Assimp would get them wrong.
class ClipReader {
public:
    /// Chooses the reader. Only what moves the `essential` joints counts as a blind spot of Assimp's.
    /// Throws Error with the cause if `wanted` is Reader::assimp and the file has one.
    ClipReader(const Document& document, Reader wanted, const std::vector<int>& essential, const Spread& spread = {});

    /// Reader::assimp or Reader::native.
    [[nodiscard]] Reader reader() const { return scene_ ? Reader::assimp : Reader::native; }
    /// Why Assimp was passed over. Empty if it was not, or if the native reader was asked for.
    [[nodiscard]] const std::string& reason() const { return reason_; }

    /// May be called from several threads, and only before the document is edited.
    [[nodiscard]] Clip read(const ClipRequest& request) const;

private:
    /// A safety net for blind spots that the document does not know of. Throws AssimpFailure.
    void cross_check(const std::vector<int>& essential, const Spread& spread) const;

    const Document& document_;
    std::optional<AssimpScene> scene_;
    std::string reason_;
};

}  // namespace footplant
