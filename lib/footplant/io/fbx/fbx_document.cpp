#include "footplant/io/reading.h"

#include "footplant/core/motion/spread.h"
#include "footplant/io/fbx/apply_edits.h"
#include "footplant/io/fbx/assimp_view.h"
#include "footplant/io/fbx/evaluate.h"
#include "footplant/io/fbx/mesh.h"

namespace footplant::fbx {
namespace {

class FbxDocument final : public Document {
public:
    FbxDocument(std::string bytes, const std::filesystem::path& path)
        : path_(path),
          scene_(std::make_unique<Scene>(std::move(bytes), path.string())),
          skeleton_(rest_skeleton(*scene_)),
          takes_(find_takes(*scene_)) {
        for (const Take& take : takes_) {
            infos_.push_back(take.info);
        }
    }

    [[nodiscard]] const std::filesystem::path& path() const override { return path_; }
    [[nodiscard]] const Skeleton& skeleton() const override { return skeleton_; }
    [[nodiscard]] const std::vector<TakeInfo>& takes() const override { return infos_; }
    [[nodiscard]] bool holds_curves() const override { return true; }

    [[nodiscard]] std::vector<Warning> warnings() const override {
        std::vector<Warning> found;
        for (const Take& take : takes_) {
            found.insert(found.end(), take.warnings.begin(), take.warnings.end());
        }
        return found;
    }

    void read_skin(SkinHull& hull) const override { fbx::read_skin(*scene_, hull); }

    [[nodiscard]] Clip evaluate(const ClipRequest& request) const override {
        return fbx::evaluate(*scene_, takes_.at(request.take), request);
    }

    [[nodiscard]] std::string assimp_blind_spot(const std::vector<int>& essential) const override {
        return fbx::assimp_blind_spot(*scene_, takes_, essential);
    }

    [[nodiscard]] AssimpInput assimp_input(const std::vector<int>& essential) const override {
        return AssimpView(*scene_, takes_, essential).input(0, count(takes_));
    }

    [[nodiscard]] std::vector<std::function<AssimpInput()>> assimp_parts(
        const std::vector<int>& essential) const override {
        const auto view = std::make_shared<AssimpView>(*scene_, takes_, essential);
        std::vector<std::function<AssimpInput()>> inputs;
        for (int first = 0, end = 0; first < count(takes_); first = end) {
            for (int frames = 0; end < count(takes_) && frames < frames_worth_a_thread; ++end) {
                frames += infos_[end].frames;
            }
            inputs.emplace_back([view, first, end] { return view->input(first, end); });
        }
        return inputs;
    }

    /// The patched bytes are parsed afresh, so what is evaluated from now on is what the output holds.
    void apply(const Edits& edits) override {
        if (std::optional<std::string> bytes = apply_edits(*scene_, takes_, edits)) {
            scene_ = std::make_unique<Scene>(std::move(*bytes), path_.string());
        }
    }

    [[nodiscard]] std::vector<OutputFile> outputs(const std::filesystem::path& target) const override {
        return {{target, [this](const ByteSink& sink) { sink(scene_->tree.bytes); }}};
    }

private:
    std::filesystem::path path_;
    std::unique_ptr<Scene> scene_;
    Skeleton skeleton_;
    std::vector<Take> takes_;
    std::vector<TakeInfo> infos_;
};

}  // namespace

}  // namespace footplant::fbx

std::unique_ptr<footplant::Document> footplant::parse_fbx(std::string bytes, const std::filesystem::path& path) {
    return std::make_unique<fbx::FbxDocument>(std::move(bytes), path);
}
