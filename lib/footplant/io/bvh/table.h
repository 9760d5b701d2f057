#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "footplant/io/bvh/numbers.h"
#include "footplant/io/bvh/rows.h"
#include "footplant/io/text_source.h"
#include "footplant/result.h"

namespace footplant::bvh {

/// A processor fetches ahead for only a few columns at once, so work on many is done in blocks of this many rows.
inline constexpr int rows_at_a_time = 256;

/// The values of the motion: the text as it came, converted when asked for, and the changes that lie over it.
class Table {
public:
    /// `source` must outlive it.
    Table(const TextSource& source, RowIndex rows);

    [[nodiscard]] const RowIndex& rows() const { return rows_; }

    /// As it will be written, or as it stands in for a gap. NaN if it is not usable.
    [[nodiscard]] double value(int frame, int column) const {
        const std::vector<double>& changed = changes_[column].values;
        const double own =
            changed.empty() || std::isnan(changed[frame]) ? value_at(text(frame, column)) : changed[frame];
        const auto stand_in = std::isnan(own) ? stand_ins_.find({column, frame}) : stand_ins_.end();
        return stand_in == stand_ins_.end() ? own : stand_in->second;
    }

    /// Gives stand-ins to the gaps of a column, and returns those. Values over `widest_join` apart are not joined.
    std::vector<FrameRange> bridge(int column, double widest_join);
    /// Writes the stand-ins of an open column in `frames`.
    void fill(int column, FrameRange frames);

    /// Makes a column ready for `change`. It is written with as many decimals as the file uses, or `least_decimals`.
    void open_column(int column, int least_decimals);

    /// Replaces `before`, the present value, with `after`, unless the two would be written alike.
    void change(int frame, int column, double before, double after);

    /// Gives `sink` the whole file.
    void write(const ByteSink& sink) const;

private:
    struct ColumnChanges {
        std::vector<double> values;  ///< Rounded as they will be written. NaN where the text stands.
        int decimals = 0;
    };

    [[nodiscard]] const char* text(int frame, int column) const {
        return source_.text().data() + rows_.start(frame, column);
    }
    [[nodiscard]] int usual_decimals(int column) const;

    const TextSource& source_;
    RowIndex rows_;
    std::vector<ColumnChanges> changes_;               ///< By column.
    std::map<std::pair<int, int>, double> stand_ins_;  ///< By column and frame.
};

}  // namespace footplant::bvh
