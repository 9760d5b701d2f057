#pragma once

#include "footplant/core/rig/subset.h"
#include "footplant/core/solve_take.h"
#include "footplant/io/clip_reader.h"

namespace footplant {

/// The characters of one take, each on its own joints.
struct Cast {
    int take = 0;
    std::shared_ptr<const std::vector<Subset>> subsets;
    ClipRequest legs;  ///< Of them all.
    std::vector<Take> takes;

    /// A clip of the whole skeleton, by character.
    [[nodiscard]] std::vector<Clip> parts_of(Clip whole) const;
};

/// Finds the rig of a document, and reads each chosen take for the core.
class TakeReader {
public:
    /// Throws NothingToClean if there is no animation, no legs or no such take, and Error if `options` do not fit.
    TakeReader(const Document& document, const Options& options);

    /// What holds for the whole file. It has no takes.
    [[nodiscard]] const Result& result() const { return result_; }
    [[nodiscard]] int size() const { return count(entries_); }
    /// May be called from several threads, and only before the document is edited.
    [[nodiscard]] Cast read(int entry) const;
    /// Frees what Assimp has read. There is no `read` after it.
    void close() { reader_.reset(); }

private:
    struct Entry {
        int take = 0;
        TakeOptions settings;
    };

    void choose_takes();
    [[nodiscard]] TakeOptions settings_for(const TakeInfo& take);
    [[nodiscard]] std::shared_ptr<const std::vector<Subset>> subsets_of(const Skeleton* own) const;
    [[nodiscard]] Clip context_sample(int take) const;

    const Document& document_;
    const Options& options_;
    Rig rig_;
    Result result_;
    std::shared_ptr<const std::vector<Subset>> subsets_;
    std::vector<int> essential_;
    std::vector<int> shown_;  ///< The joints that a Body needs.
    std::vector<Entry> entries_;
    std::vector<std::vector<TakeContext>> contexts_;  ///< By character and take. Empty for a batch.
    std::unique_ptr<ClipReader> reader_;
};

}  // namespace footplant
