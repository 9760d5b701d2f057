// Clips that have arrays of their own, as the samples of one batch.

#include "footplant/core/motion/clip.h"
#include "footplant/io/arrays/array_document.h"

namespace footplant::arrays {
namespace {

bool have_same_joints(const Skeleton& one, const Skeleton& other) {
    return std::ranges::equal(one.joints, other.joints, [](const Joint& first, const Joint& second) {
        return first.name == second.name && first.parent == second.parent;
    });
}

class BatchDocument : public Document {
public:
    explicit BatchDocument(std::vector<BatchPart> parts) : parts_(std::move(parts)) {
        first_ =
            std::ranges::find_if(parts_, [](const auto& part) { return part.document != nullptr; })->document.get();
        for (auto& [document, take] : parts_) {
            if (document && !have_same_joints(document->skeleton(), skeleton())) {
                take.problem = "its joints do not make the skeleton that the other samples have";
                document.reset();
            }
            TakeInfo& info = takes_.emplace_back((document ? *document : *first_).takes().front());
            info.name = take.name;
            if (document) {
                add_warnings(document->warnings());
            } else {
                info.frames = take.frames;
                info.problem = take.problem;
                info.gaps.clear();
            }
        }
    }

    [[nodiscard]] const std::filesystem::path& path() const override { return first_->path(); }
    [[nodiscard]] const Skeleton& skeleton() const override { return first_->skeleton(); }
    [[nodiscard]] const Skeleton* own_skeleton(int take) const override {
        return parts_.at(take).document ? &parts_[take].document->skeleton() : &skeleton();
    }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return takes_; }
    [[nodiscard]] std::vector<Warning> warnings() const override { return warnings_; }
    [[nodiscard]] std::vector<Fact> facts() const override { return first_->facts(); }
    [[nodiscard]] std::vector<std::filesystem::path> companions() const override { return first_->companions(); }
    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override {
        return first_->assimp_blind_spot(essential);
    }
    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& /*essential*/) const override { return {}; }
    /// The parts are views of one file, so each gives all of it.
    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override {
        return first_->outputs(target);
    }

    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override {
        require_usable(*this, request.take);
        ClipRequest own = request;
        own.take = 0;
        return parts_[request.take].document->evaluate(own);
    }

    void apply(const Edits& edits) override {
        for (TakeEdits take : edits.takes) {
            if (const auto& document = parts_.at(std::exchange(take.take, 0)).document) {
                document->apply({{std::move(take)}});
            }
        }
    }

private:
    void add_warnings(const std::vector<Warning>& warnings) {
        std::ranges::copy_if(warnings, std::back_inserter(warnings_), [&](const Warning& warning) {
            return std::ranges::count(warnings_, warning.message, &Warning::message) == 0;
        });
    }

    std::vector<BatchPart> parts_;
    const Document* first_ = nullptr;  ///< Of the first part that can be used.
    std::vector<TakeInfo> takes_;
    std::vector<Warning> warnings_;
};

}  // namespace

std::unique_ptr<Document> join_as_batch(std::vector<BatchPart> parts) {
    return std::make_unique<BatchDocument>(std::move(parts));
}

}  // namespace footplant::arrays
