#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "footplant/error.h"

namespace footplant {

struct Clip;
struct Edits;
struct Skeleton;

/// An animated take, sampled at evenly spaced frames.
struct TakeInfo {
    std::string name;  ///< A BVH has one take, named after the file.
    double fps = 0;    ///< Zero if the file gives no usable rate.
    int frames = 0;
    double start_time = 0;  ///< Of frame 0, in seconds on the file's own time line.
};

/// The part of a take to evaluate.
struct ClipRequest {
    int take = 0;             ///< Index into Document::takes().
    std::vector<int> joints;  ///< To load, with their ancestors.
    /// Those of `joints` whose world position must be right. A value that is not finite is an error if it moves one
    /// of them; elsewhere it is read as the rest value.
    std::vector<int> essential;
    std::vector<int> frames;  ///< Ascending. Empty for all of them.
};

/// Takes the bytes of a file, piece by piece.
using ByteSink = std::function<void(std::string_view)>;

/// One of the files that a document is saved as.
struct OutputFile {
    std::filesystem::path path;
    std::function<void(const ByteSink&)> write;  ///< Valid while the document lives and is not changed.
};

/// A file parsed without loss. It evaluates its own curves, and takes edits that change nothing else in it.
/// Its const members may be called from several threads.
class Document {
public:
    virtual ~Document() = default;

    /// The path that it was loaded from, as given: messages begin with it.
    [[nodiscard]] virtual const std::filesystem::path& path() const = 0;
    [[nodiscard]] virtual const Skeleton& skeleton() const = 0;
    /// In the file's order, without those that have no animation.
    [[nodiscard]] virtual const std::vector<TakeInfo>& takes() const = 0;
    /// What was odd about the file but did not stop it from being read.
    [[nodiscard]] virtual std::vector<Warning> warnings() const = 0;
    /// Other files that were read with it, such as the buffers of a glTF.
    [[nodiscard]] virtual std::vector<std::filesystem::path> companions() const { return {}; }
    /// Whether the format can hold an AddedCurve. `apply` ignores them where it cannot.
    [[nodiscard]] virtual bool holds_curves() const { return false; }

    /// The native reader. After `apply` it gives the values as they will be written, rounding included.
    [[nodiscard]] virtual Clip evaluate(const ClipRequest& request) const = 0;

    /// Changes the document in memory. Its skeleton, its takes and their frames stay as they are.
    virtual void apply(const Edits& edits) = 0;

    /// The files to write for it to stand at `target`: any companions, all within the folder of `target`, and last
    /// the file itself. With no edits applied, they have the bytes that were read.
    [[nodiscard]] virtual std::vector<OutputFile> outputs(const std::filesystem::path& target) const = 0;
};

/// Whether `path` ends in the extension of a format that we read, in any letter case.
[[nodiscard]] bool has_clip_extension(const std::filesystem::path& path);

/// Reads and parses a file. Throws Error if it cannot be used.
[[nodiscard]] std::unique_ptr<Document> load_document(const std::filesystem::path& path);

/// Parses `bytes` as the content of the file at `path`.
[[nodiscard]] std::unique_ptr<Document> parse_document(std::string bytes, const std::filesystem::path& path);

/// Writes each of `document.outputs(target)` under a temporary name, then renames it.
void save_document(const Document& document, const std::filesystem::path& target);

}  // namespace footplant
