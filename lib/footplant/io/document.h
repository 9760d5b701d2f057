#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "footplant/io/files.h"
#include "footplant/options.h"

namespace footplant {

struct Clip;
struct Edits;
struct Skeleton;
class SkinHull;

/// The part of a take to evaluate.
struct ClipRequest {
    int take = 0;             ///< Index into Document::takes().
    std::vector<int> joints;  ///< To load, with their ancestors.
    /// Those of `joints` whose world position must be right. A value that is not finite is an error if it moves one
    /// of them; elsewhere it is read as the rest value.
    std::vector<int> essential;
    std::vector<int> frames;  ///< Ascending. Empty for all of them.
    Spread spread;
};

/// How a take is found in what Assimp reads.
struct AssimpTake {
    std::string name;   ///< Of the aiAnimation. If Assimp finds one animation and the file has one take, it is that.
    double origin = 0;  ///< The time on the file's own time line, in seconds, that Assimp's key times count from.
    FrameRange frames;  ///< Those of the take that are given. Empty for all of them.
};

/// What Assimp is given in place of the file. It opens no file itself.
struct AssimpInput {
    std::string extension;                ///< Chooses the importer: "bvh", "fbx" or "glb".
    std::string_view bytes;               ///< Within the document. Used if `rebuilt` is empty.
    std::string rebuilt;                  ///< A version of the file made for Assimp, such as one without meshes.
    std::vector<AssimpTake> takes;        ///< Of Document::takes(), from `first_take` on.
    std::vector<std::string> node_names;  ///< What Assimp calls each joint. Empty if it uses the skeleton's names.
    int first_take = 0;
};

/// The built-in body on which SMPL parameters are cleaned. SMPL-H has that of SMPL.
enum class SmplType { automatic, smpl, smplx };

enum class QuaternionOrder { automatic, wxyz, xyzw };

/// A rectangle under a robot's foot, in metres in the frame of its link.
struct GivenSole {
    std::string link;
    std::array<double, 2> x{};
    std::array<double, 2> y{};
    double z = 0;
};

/// What a robot's trajectory does not say of itself.
struct RobotOptions {
    std::filesystem::path model;  ///< An MJCF or a URDF. Without one, no trajectory is read.
    std::vector<GivenSole> soles;
    QuaternionOrder quaternions = QuaternionOrder::automatic;
    std::optional<double> fps;  ///< For the velocities of a file that shows no rate.
};

/// What a file of arrays does not say of itself. Each is used only where it is needed.
struct ArrayOptions {
    std::filesystem::path mean;        ///< Of normalised features. The std is beside it.
    std::filesystem::path smpl_model;  ///< An .npz, for the true rest joints of SMPL parameters.
    std::string layout;                ///< A letter for each axis: N samples, T frames, J joints, C coordinates.
    std::vector<int> parents;          ///< Of the joints of an unknown skeleton, which are named by their numbers.
    std::vector<LegOverride> legs;     ///< By those numbers, which is enough without `parents`.
    SmplType smpl_type = SmplType::automatic;
    /// Is called again and again while the samples of a batch are opened. What it throws, but for Error, stops that.
    std::function<void()> on_sample = [] {};
    RobotOptions robot;
};

/// A file parsed without loss. It evaluates its own curves, and takes edits that change nothing else in it.
/// Its const members may be called from several threads.
class Document {
public:
    virtual ~Document() = default;

    /// The path that it was loaded from, as given: messages begin with it.
    [[nodiscard]] virtual const std::filesystem::path& path() const = 0;
    [[nodiscard]] virtual const Skeleton& skeleton() const = 0;
    /// For a sample of a batch, which has nothing to do with the other takes: the skeleton in its own rest pose.
    [[nodiscard]] virtual const Skeleton* own_skeleton(int /*take*/) const { return nullptr; }
    /// In the file's order, without those that have no animation.
    [[nodiscard]] virtual const std::vector<TakeInfo>& takes() const = 0;
    /// What was odd about the file but did not stop it from being read.
    [[nodiscard]] virtual std::vector<Warning> warnings() const = 0;
    /// How a file of arrays was read.
    [[nodiscard]] virtual std::vector<Fact> facts() const { return {}; }
    /// Other files that were read with it, such as the buffers of a glTF.
    [[nodiscard]] virtual std::vector<std::filesystem::path> companions() const { return {}; }
    /// Whether the format can hold an AddedCurve. `apply` ignores them where it cannot.
    [[nodiscard]] virtual bool holds_curves() const { return false; }

    /// Shows `hull` the vertices that its bones move: those of skins, and of meshes that hang from them. Throws Error
    /// if such a mesh is damaged or compressed.
    virtual void read_skin(SkinHull& /*hull*/) const {}

    /// The native reader. After `apply` it gives the values as they will be written, rounding included.
    [[nodiscard]] virtual Clip evaluate(const ClipRequest& request) const = 0;

    /// Why Assimp would misread the `essential` joints or their ancestors, refuse the file, or crash on it: a phrase
    /// such as "joint 'Hips' has a pivot". Empty if nothing of the kind is known.
    [[nodiscard]] virtual std::string assimp_blind_spot(const std::vector<int>& essential) const = 0;
    /// Called only if there is no blind spot, and before any edit.
    [[nodiscard]] virtual AssimpInput assimp_input(const std::vector<int>& essential) const = 0;
    /// The same in parts, in the order of their takes and frames. Each may be made and loaded on a thread of its own.
    [[nodiscard]] virtual std::vector<std::function<AssimpInput()>> assimp_parts(
        const std::vector<int>& essential) const {
        return {[this, essential] { return assimp_input(essential); }};
    }

    /// Changes the document in memory. Its skeleton, its takes and their frames stay as they are.
    virtual void apply(const Edits& edits) = 0;

    /// The files to write for it to stand at `target`: any companions, all within the folder of `target`, and last
    /// the file itself. With no edits applied, they have the bytes that were read. They are valid while the
    /// document lives and is not changed.
    [[nodiscard]] virtual std::vector<OutputFile> outputs(const std::filesystem::path& target) const = 0;
};

/// The indices of those that have no `problem`.
[[nodiscard]] std::vector<int> usable_takes(const std::vector<TakeInfo>& takes);

/// Whether `path` ends in the extension of BVH, FBX or a form of glTF, in any letter case.
[[nodiscard]] bool has_clip_extension(const std::filesystem::path& path);
/// The same for glTF alone: .gltf, .glb and .vrma.
[[nodiscard]] bool has_gltf_extension(const std::filesystem::path& path);
/// The same for .pkl and .pt.
[[nodiscard]] bool has_pickle_extension(const std::filesystem::path& path);
/// The same for those, .npy and .npz, which all hold much besides motion.
[[nodiscard]] bool has_array_extension(const std::filesystem::path& path);
/// The same for .csv and .txt, which are read only as the trajectories of a robot.
[[nodiscard]] bool has_table_extension(const std::filesystem::path& path);
/// The same for any of those.
[[nodiscard]] bool has_input_extension(const std::filesystem::path& path);

/// Reads and parses a file. Throws Error if it cannot be used, and NothingToClean for arrays that are no motion.
[[nodiscard]] std::unique_ptr<Document> load_document(const std::filesystem::path& path,
                                                      const ArrayOptions& options = {});

/// Parses `bytes` as the content of the file at `path`.
[[nodiscard]] std::unique_ptr<Document> parse_document(std::string bytes, const std::filesystem::path& path,
                                                       const ArrayOptions& options = {});

/// Writes each of `document.outputs(target)` under a temporary name, then renames it.
void save_document(const Document& document, const std::filesystem::path& target);

}  // namespace footplant
