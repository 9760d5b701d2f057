#include "footplant/io/bvh/rows.h"

#include <optional>
#include <utility>

#include "footplant/core/motion/packet.h"
#include "footplant/io/limits.h"

namespace footplant::bvh {
namespace {

/// How far `flag_values` looks back before a line.
constexpr int look_back = 6;

/// Sets a flag for each byte of `line` that begins a value. Returns whether the line is only blanks and plain numbers,
/// which have no exponent, and at most five digits before `point`. Nearly every line is. Each rule looks at a few bytes
/// and none branches, so that the processor checks many bytes at once.
FOOTPLANT_KERNEL bool flag_values(std::string_view line, char point, char* __restrict flags) {
    const char* const text = line.data();
    std::uint8_t is_plain = 1;
    for (std::ptrdiff_t i = 0; i < std::ssize(line); ++i) {
        const auto is = [&](int step, char letter) -> std::uint8_t { return text[i + step] == letter ? 1 : 0; };
        const auto digit = [&](int step) -> std::uint8_t {
            return static_cast<std::uint8_t>(text[i + step] - '0') < 10 ? 1 : 0;
        };
        const auto blank = [&](int step) -> std::uint8_t { return text[i + step] <= ' ' ? 1 : 0; };
        // Among plain numbers, only blanks and signs come before the point in the character set.
        const auto edge = [&](int step) -> std::uint8_t { return text[i + step] < '.' ? 1 : 0; };
        std::uint8_t follows_whole = 0;
        for (int step = -look_back; step < -1; ++step) {
            follows_whole = digit(step + 1) & (edge(step) | follows_whole);
        }
        const std::uint8_t is_sign_or_point = (is(0, '-') & blank(-1)) | (is(0, point) & follows_whole);
        is_plain &= static_cast<std::uint8_t>(is(0, ' ') | is(0, '\t') | digit(0) | (is_sign_or_point & digit(1)));
        flags[i] = static_cast<char>(blank(-1) & (blank(0) ^ 1));
    }
    return is_plain != 0;
}

class RowIndexer {
public:
    RowIndexer(const TextSource& source, int width, int declared_frames)
        : source_(source), text_(source.text()), declared_frames_(declared_frames) {
        rows_.width = width;
        // Some tools pad a file with null bytes.
        const std::size_t size = text_.find_last_not_of('\0') + 1;
        if (size != text_.size()) {
            note("null bytes at its end");
            text_ = text_.substr(0, size);
        }
    }

    RowIndex index(std::size_t offset) && {
        // The header's count is only believed as far as the text has room for it.
        rows_.starts.reserve(std::min(declared_values() + width(), (text_.size() - offset) / 2) / RowIndex::stride + 1);
        std::size_t line_feed = text_.find('\n', offset);
        std::size_t carriage_return = text_.find('\r', offset);
        while (offset < text_.size()) {
            line_feed = line_feed < offset ? text_.find('\n', offset) : line_feed;
            carriage_return = carriage_return < offset ? text_.find('\r', offset) : carriage_return;
            const std::size_t end = std::min({line_feed, carriage_return, text_.size()});
            const std::size_t before = values_;
            if (!index_plain_line(offset, end)) {
                index_any_line(offset, end);
            }
            follow_rows(offset, values_ - before);
            offset = end + 1;
        }
        count_frames();
        return std::move(rows_);
    }

private:
    /// Some values in a row, on the line at `offset`.
    struct Run {
        std::size_t offset = 0;
        std::size_t values = 0;
    };

    [[nodiscard]] std::size_t width() const { return rows_.width; }
    [[nodiscard]] std::size_t declared_values() const { return width() * declared_frames_; }

    void note(std::string_view oddity) {
        if (rows_.dialect.empty()) {
            rows_.dialect = oddity;
        }
    }

    /// Returns false, with nothing added, if the line holds anything but plain numbers.
    bool index_plain_line(std::size_t begin, std::size_t end) {
        if (begin < look_back || !is_blank(text_[begin - 1])) {
            return false;
        }
        constexpr std::size_t word = sizeof(std::uint64_t);
        flags_.resize(std::max(flags_.size(), end - begin + word));
        std::fill_n(&flags_[end - begin], word, 0);
        if (!flag_values(text_.substr(begin, end - begin), rows_.decimal_mark == '.' ? '.' : ' ', flags_.data())) {
            return false;
        }
        std::size_t values = values_;
        for (std::size_t at = 0; at < end - begin; at += word) {
            // Each byte of the product counts the flags up to its own.
            std::uint64_t counts = word_at(&flags_[at]) * in_each_byte(1);
            const std::size_t before = std::exchange(values, values + (counts >> 56));
            if (const std::size_t stored = rows_.starts.size() * RowIndex::stride; stored < values) {
                std::size_t place = begin + at;
                for (; before + (counts & 0xFF) <= stored; counts >>= 8) {
                    ++place;
                }
                rows_.starts.push_back(static_cast<std::uint32_t>(place));
            }
        }
        values_ = values;
        return true;
    }

    void index_any_line(std::size_t at, std::size_t end) {
        while (at < end) {
            if (is_blank(text_[at])) {
                ++at;
            } else if (starts_comment(text_.substr(at))) {
                note("a comment");
                return;
            } else {
                at = index_value(at);
            }
        }
    }

    /// Returns where the value ends.
    std::size_t index_value(std::size_t at) {
        const Number number = scan_number(text_.data() + at);
        const std::size_t end = number.end == nullptr ? at : number.end - text_.data();
        if (end == at || (end < text_.size() && !is_blank(text_[end]) && text_[end] != '-')) {
            fail_on_word(at, " is not a number; values must be numbers with spaces or tabs between them");
        }
        if (number.mark != '\0' && rows_.decimal_mark != '\0' && number.mark != rows_.decimal_mark) {
            fail_on_word(at, " has another decimal mark than the values before it; use points or commas, not both");
        }
        if (number.mark != '\0') {
            rows_.decimal_mark = number.mark;
        }
        if (number.is_gap) {
            note("values that are not finite");
            rows_.columns_with_gaps.insert(static_cast<int>(values_ % rows_.width));
        } else if (number.mark == ',') {
            note("decimal commas");
        } else if (*number.end == '-') {
            note("numbers joined at a minus sign");
        }
        if (values_++ % RowIndex::stride == 0) {
            rows_.starts.push_back(static_cast<std::uint32_t>(at));
        }
        return end;
    }

    [[noreturn]] void fail_on_word(std::size_t at, const std::string& complaint) const {
        const std::string_view rest = text_.substr(at);
        const std::string_view word(rest.begin(), std::ranges::find_if(rest, is_blank));
        if (word.size() == rest.size()) {
            source_.fail(at, "the file ends in " + excerpt(word) + ": it is cut short; copy or export it again");
        }
        source_.fail(at, excerpt(word) + complaint);
    }

    /// A row may be wrapped over several lines, but it ends where a line ends.
    void follow_rows(std::size_t line, std::size_t values) {
        has_row_on_one_line_ = has_row_on_one_line_ || (values == width() && values > 0);
        if (!misfit_ && values > 0) {
            const Run joined{open_row_.values > 0 ? open_row_.offset : line, open_row_.values + values};
            if (joined.values > width()) {
                misfit_ = open_row_.values > 0 ? open_row_ : joined;
            }
            open_row_ = joined.values < width() ? joined : Run{};
        }
        if (misfit_ && (has_row_on_one_line_ || values_ > declared_values())) {
            fail_on_row(*misfit_, "");
        }
    }

    [[noreturn]] void fail_on_row(const Run& row, const std::string& cause) const {
        source_.fail(row.offset, std::to_string(row.values) + " values in this row, but the hierarchy has " +
                                     std::to_string(width()) + " channels" + cause);
    }

    void count_frames() {
        const std::string cut = ": the file is cut short; copy or export it again";
        // Lines that take no notice of rows are believed only if the count of values is exactly right.
        if (misfit_ && values_ != declared_values()) {
            fail_on_row(*misfit_, "");
        }
        if (open_row_.values > 0) {
            fail_on_row(open_row_, cut);
        }
        if (width() == 0) {
            return;
        }
        const std::size_t frames = values_ / width();
        if (values_ < declared_values()) {
            source_.fail(text_.size() - 1, "the motion ends after " + std::to_string(frames) +
                                               " rows, but Frames: says " + std::to_string(declared_frames_) + cut);
        }
        if (frames > limits::frames) {
            source_.fail(Cursor(source_, rows_).seek(limits::frames, 0) - text_.data(),
                         "more rows than the limit of " + std::to_string(limits::frames) + "; split the clip");
        }
        rows_.frames = static_cast<int>(frames);
    }

    const TextSource& source_;
    std::string_view text_;
    int declared_frames_;
    RowIndex rows_;
    std::size_t values_ = 0;
    std::string flags_;  ///< Only so that its memory is used again.
    Run open_row_;
    std::optional<Run> misfit_;  ///< The first row that does not end with a line.
    bool has_row_on_one_line_ = false;
};

}  // namespace

RowIndex index_rows(const TextSource& source, std::size_t offset, int width, int declared_frames) {
    return RowIndexer(source, width, declared_frames).index(offset);
}

}  // namespace footplant::bvh
