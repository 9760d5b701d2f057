#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "footplant/core/motion/clip.h"
#include "footplant/io/document.h"

namespace footplant {

/// Assimp refused a file, or what it read cannot be matched to the document. The message is a phrase with the cause.
class AssimpFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Some joints of a document, as Assimp reads them.
class AssimpScene {
public:
    /// Loads the `essential` joints and their ancestors. Throws AssimpFailure.
    AssimpScene(const Document& document, const std::vector<int>& essential);
    ~AssimpScene();
    AssimpScene(const AssimpScene&) = delete;
    AssimpScene& operator=(const AssimpScene&) = delete;

    [[nodiscard]] bool has(int joint) const;

    /// The track of a joint that it has, at `frames` of a take. `times` has the time of each of those frames.
    [[nodiscard]] Track track(int take, int joint, const std::vector<int>& frames,
                              const std::vector<double>& times) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace footplant
