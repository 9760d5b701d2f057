#pragma once

#include "footplant/ik/joint_edits.h"
#include "footplant/io/clip_reader.h"
#include "footplant/measure/measures.h"
#include "footplant/pipeline/study.h"

namespace footplant {

/// One character in one take, on its way from the file to the result.
class Take {
public:
    /// Reads the take and studies it. Throws Error if the settings do not fit it.
    Take(const Document& document, const ClipReader& reader, const Figure& figure, int index, const Options& options);

    /// The changes that take the sliding out. None if there is nothing to gain.
    [[nodiscard]] std::vector<TrackEdit> solve();

    /// The result with no `after`.
    [[nodiscard]] TakeResult annotated() &&;
    /// The result, once what `solve` gave is applied to `document`.
    [[nodiscard]] TakeResult cleaned(const Document& document) &&;

private:
    enum class Version { read, written };

    /// The take as it was read.
    [[nodiscard]] const Body& input() const { return body_ ? *body_ : studies_.front().body; }
    [[nodiscard]] Measures measure(const Body& body, Tally tally, Version version, bool describes);
    /// Frees every body, to make room for the one that is read back.
    void forget_poses();

    const Figure& figure_;
    std::function<void(Stage)> on_stage_;
    TakeOptions options_;
    ClipRequest request_;
    TakeResult result_;
    Clip clip_;
    std::optional<Body> body_;  ///< Not kept if the only study has the same.
    std::vector<Study> studies_;
    std::vector<int> baked_;  ///< The first frames of the stretches whose root now carries their travel.
};

/// The settings that apply to a take.
[[nodiscard]] TakeOptions settings_for(const TakeInfo& take, const Options& options);

}  // namespace footplant
