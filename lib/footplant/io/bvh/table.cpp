#include "footplant/io/bvh/table.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "footplant/core/motion/spread.h"
#include "footplant/io/gaps.h"
#include "footplant/io/limits.h"

namespace footplant::bvh {

Table::Table(const TextSource& source, RowIndex rows)
    : source_(source), rows_(std::move(rows)), columns_(rows_.width) {}

double Table::stand_in(int frame, int column) const {
    const auto found = stand_ins_.find({column, frame});
    return found == stand_ins_.end() ? NAN : found->second;
}

void Table::read(int frame, const std::vector<int>& columns, Cursor& cursor, std::vector<double>& row) const {
    for (const int column : columns) {
        row[column] = value(frame, column, cursor);
    }
}

int Table::usual_decimals(int column) const {
    constexpr int samples = 8;
    int decimals = 0;
    for (int frame = rows_.frames - 1; frame >= 0; frame -= rows_.frames / samples + 1) {
        decimals = std::max(decimals, scan_number(cursor().seek(frame, column)).decimals);
    }
    return decimals;
}

void Table::open_columns(const std::map<int, int>& least_decimals) {
    const std::vector<int> earlier = open_;
    for (const auto& [column, least] : least_decimals) {
        if (!columns_[column].is_open()) {
            columns_[column].decimals = std::clamp(std::max(usual_decimals(column), least), 1, most_decimals);
            open_.push_back(column);
        }
    }
    std::ranges::sort(open_);
    for (int place = 0; place < std::ssize(open_); ++place) {
        columns_[open_[place]].place = place;
    }
    const std::vector<double> kept = std::exchange(changes_, std::vector<double>(rows_.frames * open_.size(), NAN));
    for (std::size_t i = 0; i < kept.size(); ++i) {
        changes_[cell_of(static_cast<int>(i / earlier.size()), earlier[i % earlier.size()])] = kept[i];
    }
}

std::vector<FrameRange> Table::bridge(int column, double widest_join) {
    std::vector<FrameRange> gaps;
    Cursor place = cursor();
    bridge_gaps(
        rows_.frames, 1, widest_join, [&](int frame, int /*value*/) { return value(frame, column, place); },
        [&](FrameRange gap, int frame, int /*value*/, double stand_in) {
            gaps.resize(gaps.size() + (frame == gap.start ? 1 : 0), gap);
            stand_ins_[{column, frame}] = stand_in;
        });
    return gaps;
}

void Table::fill(int column, FrameRange frames) {
    const int decimals = columns_[column].decimals;
    for (int frame = frames.start; frame < frames.end; ++frame) {
        if (const auto stand_in = stand_ins_.extract({column, frame})) {
            changes_[cell_of(frame, column)] =
                static_cast<double>(in_last_decimals(stand_in.mapped(), decimals)) / powers_of_ten[decimals];
        }
    }
}

void Table::change(int frame, int column, double before, double after) {
    if (const auto stand_in = stand_ins_.find({column, frame}); stand_in != stand_ins_.end()) {
        stand_in->second = after;
        return;
    }
    if (!(std::abs(before) <= limits::magnitude && std::abs(after) <= limits::magnitude)) {
        return;
    }
    const int decimals = columns_[column].decimals;
    const std::int64_t scaled = in_last_decimals(after, decimals);
    if (scaled != in_last_decimals(before, decimals)) {
        changes_[cell_of(frame, column)] = static_cast<double>(scaled) / powers_of_ten[decimals];
    }
}

Table::Patch Table::patch_of(FrameRange frames) const {
    constexpr std::ptrdiff_t longest_gap = 64;  // That one splice spans, in bytes.
    const char mark = rows_.decimal_mark == '\0' ? '.' : rows_.decimal_mark;
    Patch patch;
    Cursor place = cursor();
    std::vector<std::optional<Decimal>> row(open_.size());
    std::string line(row.size() * (longest_gap + 1 + longest_number), ' ');
    for (int frame = frames.start; frame < frames.end; ++frame) {
        place.prefetch_row(frame + 2, open_);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const double value = changes_[frame * row.size() + i];
            row[i] = std::isnan(value) ? std::nullopt : std::optional(Decimal(value, columns_[open_[i]].decimals));
        }
        char* out = line.data();
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (const std::optional<Decimal>& number = row[i]) {
                const char* const old = place.seek(frame, open_[i]);
                if (patch.splices.empty() || old - patch.splices.back().end > longest_gap) {
                    patch.splices.push_back({old, old});
                }
                Splice& splice = patch.splices.back();
                char* const first = out;
                out = std::copy(std::exchange(splice.end, place.skip()), old, out);
                if (old[-1] > ' ' && !number->is_negative()) {  // Only its minus sign parted it from the value before.
                    *out++ = ' ';
                }
                out = number->write(out, mark);
                splice.size += out - first;
            }
        }
        patch.text.append(line.data(), out);
    }
    patch.text.shrink_to_fit();
    return patch;
}

void Table::spell_changes(const Spread& spread) {
    patches_.assign((rows_.frames + frames_worth_a_thread - 1) / frames_worth_a_thread, {});
    spread_frames({0, rows_.frames}, spread,
                  [&](FrameRange own) { patches_[own.start / frames_worth_a_thread] = patch_of(own); });
}

void Table::write(const ByteSink& sink) const {
    const char* copied = source_.text().data();
    std::string block;
    for (const auto& [splices, text] : patches_) {
        if (splices.empty()) {
            continue;
        }
        source_.encode({std::exchange(copied, splices.front().start), splices.front().start}, sink);
        block.clear();
        const char* next = text.data();
        for (const auto& [start, end, size] : splices) {
            block.append(std::exchange(copied, end), start).append(std::exchange(next, next + size), size);
        }
        source_.encode(block, sink);
    }
    source_.encode({copied, source_.text().data() + source_.text().size()}, sink);
}

}  // namespace footplant::bvh
