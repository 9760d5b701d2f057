#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "footplant/io/bvh/numbers.h"
#include "footplant/io/bvh/rows.h"
#include "footplant/io/text_source.h"
#include "footplant/options.h"

namespace footplant::bvh {

/// The values of the motion: the text as it came, converted when asked for, and the changes that lie over it.
class Table {
public:
    /// `source` must outlive it.
    Table(const TextSource& source, RowIndex rows);

    [[nodiscard]] const RowIndex& rows() const { return rows_; }

    [[nodiscard]] Cursor cursor() const { return {source_, rows_}; }

    /// As it will be written, or as it stands in for a gap. NaN if it is not usable.
    [[nodiscard]] double value(int frame, int column, Cursor& cursor) const {
        const double changed = columns_[column].is_open() ? changes_[cell_of(frame, column)] : NAN;
        const double own = std::isnan(changed) ? cursor.read(frame, column) : changed;
        return std::isnan(own) ? stand_in(frame, column) : own;
    }
    /// Those of `columns`, which are ascending, into `row`, which is by column.
    void read(int frame, const std::vector<int>& columns, Cursor& cursor, std::vector<double>& row) const;

    /// Gives stand-ins to the gaps of a column, and returns those. Values over `widest_join` apart are not joined.
    std::vector<FrameRange> bridge(int column, double widest_join);
    /// Writes the stand-ins of an open column in `frames`.
    void fill(int column, FrameRange frames);

    /// Makes columns ready for `change`. Each is written with as many decimals as the file uses, or at least those that
    /// `least_decimals` has for it.
    void open_columns(const std::map<int, int>& least_decimals);

    /// Replaces `before`, the present value, with `after`, unless the two would be written alike.
    void change(int frame, int column, double before, double after);

    /// Turns the changes into text. A file is written more than once, for its digests, so that is done beforehand.
    void spell_changes(const Spread& spread);

    /// Gives `sink` the whole file, as it was at the last `spell_changes`.
    void write(const ByteSink& sink) const;

private:
    struct Column {
        int decimals = 0;
        int place = 0;  ///< Among those that are open.

        [[nodiscard]] bool is_open() const { return decimals > 0; }
    };

    /// Takes the place of the source from `start` to `end`. It may span unchanged values.
    struct Splice {
        const char* start = nullptr;
        const char* end = nullptr;
        std::size_t size = 0;
    };
    /// For a stretch of rows.
    struct Patch {
        std::vector<Splice> splices;
        std::string text;  ///< Theirs, one after another.
    };

    [[nodiscard]] Patch patch_of(FrameRange frames) const;
    [[nodiscard]] std::size_t cell_of(int frame, int column) const {
        return frame * open_.size() + columns_[column].place;
    }
    /// NaN if there is none.
    [[nodiscard]] double stand_in(int frame, int column) const;
    [[nodiscard]] int usual_decimals(int column) const;

    const TextSource& source_;
    RowIndex rows_;
    std::vector<Column> columns_;
    std::vector<int> open_;  ///< Ascending.
    /// Row by row, the values of the open columns, rounded as they will be written. NaN where the text stands.
    std::vector<double> changes_;
    std::vector<Patch> patches_;
    std::map<std::pair<int, int>, double> stand_ins_;  ///< By column and frame.
};

}  // namespace footplant::bvh
