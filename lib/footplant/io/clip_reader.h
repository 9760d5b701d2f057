#pragma once

#include <memory>
#include <string>
#include <vector>

#include "footplant/io/document.h"
#include "footplant/options.h"

namespace footplant {

/// Reads the takes of a document through Assimp, or natively where Assimp would get them wrong.
class ClipReader {
public:
    /// Chooses the reader. Only what moves the `essential` joints counts as a blind spot of Assimp's.
    /// Throws Error with the cause if `wanted` is Reader::assimp and the file has one.
    ClipReader(const Document& document, Reader wanted, const std::vector<int>& essential);
    ~ClipReader();
    ClipReader(const ClipReader&) = delete;
    ClipReader& operator=(const ClipReader&) = delete;

    /// Reader::assimp or Reader::native.
    [[nodiscard]] Reader reader() const;
    /// Why Assimp was passed over. Empty if it was not, or if the native reader was asked for.
    [[nodiscard]] const std::string& reason() const;

    /// May be called from several threads, and only before the document is edited.
    [[nodiscard]] Clip read(const ClipRequest& request) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace footplant
