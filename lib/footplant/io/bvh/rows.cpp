#include "footplant/io/bvh/rows.h"

#include <cmath>
#include <optional>

#include "footplant/io/bvh/numbers.h"
#include "footplant/io/limits.h"

namespace footplant::bvh {
namespace {

// Nearly every line is plain numbers between blanks, and an automaton checks those at a few cycles a byte. The entry
// for a byte packs the next state for each present one, and a state is the place of its field: a step is one shift.
enum State : std::uint8_t { gap, sign, whole, bare_mark, fraction, exponent_mark, exponent_sign, exponent, other };
constexpr int state_bits = 6;
constexpr std::uint64_t state_mask = (1U << state_bits) - 1;
constexpr int in_word_bit = 63;  // Set in the entry of every byte that is not blank.
using Automaton = std::array<std::uint64_t, 256>;

constexpr State after_digit(State state) {
    if (state <= whole) {
        return whole;
    }
    return state <= fraction ? fraction : exponent;
}

constexpr State next_state(State state, char letter, char mark) {
    if (state == other) {
        return other;
    }
    if (is_digit(letter)) {
        return after_digit(state);
    }
    const bool has_digits = state == whole || state == fraction;
    if (is_blank(letter) && (state == gap || has_digits || state == exponent)) {
        return gap;
    }
    if ((letter == '-' || letter == '+') && (state == gap || state == exponent_mark)) {
        return state == gap ? sign : exponent_sign;
    }
    if (letter == mark && mark != '\0' && state <= whole) {
        return state == whole ? fraction : bare_mark;
    }
    return lower_case(letter) == 'e' && has_digits ? exponent_mark : other;
}

constexpr Automaton automaton_for(char mark) {
    Automaton entries{};
    for (std::size_t byte = 0; byte < entries.size(); ++byte) {
        const auto letter = static_cast<char>(byte);
        entries[byte] = std::uint64_t{is_blank(letter) ? 0U : 1U} << in_word_bit;
        for (int state = gap; state <= other; ++state) {
            const std::uint64_t next = next_state(static_cast<State>(state), letter, mark);
            entries[byte] |= next * state_bits << state * state_bits;
        }
    }
    return entries;
}

const Automaton& automaton(char mark) {
    static constexpr Automaton with_point = automaton_for('.');
    static constexpr Automaton with_comma = automaton_for(',');
    static constexpr Automaton with_neither = automaton_for('\0');
    if (mark == '\0') {
        return with_neither;
    }
    return mark == '.' ? with_point : with_comma;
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
        rows_.starts.reserve(std::min(declared_values() + width(), (text_.size() - offset) / 2 + 1));
        std::size_t line_feed = text_.find('\n', offset);
        std::size_t carriage_return = text_.find('\r', offset);
        while (offset < text_.size()) {
            line_feed = line_feed < offset ? text_.find('\n', offset) : line_feed;
            carriage_return = carriage_return < offset ? text_.find('\r', offset) : carriage_return;
            const std::size_t end = std::min({line_feed, carriage_return, text_.size()});
            const std::size_t before = rows_.starts.size();
            if (!index_plain_line(offset, end)) {
                index_any_line(offset, end);
            }
            follow_rows(offset, rows_.starts.size() - before);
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
        line_starts_.resize(std::max(line_starts_.size(), (end - begin) / 2 + 2));
        const Automaton& entries = automaton(rows_.decimal_mark);
        const char* const text = text_.data();
        std::uint32_t* next = line_starts_.data();
        std::uint64_t state = gap;
        std::uint64_t previous = 0;
        for (std::size_t at = begin; at < end; ++at) {
            const std::uint64_t entry = entries[static_cast<unsigned char>(text[at])];
            state = entry >> (state & state_mask);
            *next = static_cast<std::uint32_t>(at);
            next += (entry & ~previous) >> in_word_bit;
            previous = entry;
        }
        if (((entries[' '] >> (state & state_mask)) & state_mask) != gap) {
            return false;
        }
        rows_.starts.append({line_starts_.data(), next});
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
        if (std::isnan(number.value)) {
            note("values that are not finite");
            rows_.columns_with_gaps.insert(static_cast<int>(rows_.starts.size() % rows_.width));
        } else if (number.mark == ',') {
            note("decimal commas");
        } else if (*number.end == '-') {
            note("numbers joined at a minus sign");
        }
        rows_.starts.append(std::array{static_cast<std::uint32_t>(at)});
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
        if (misfit_ && (has_row_on_one_line_ || rows_.starts.size() > declared_values())) {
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
        if (misfit_ && rows_.starts.size() != declared_values()) {
            fail_on_row(*misfit_, "");
        }
        if (open_row_.values > 0) {
            fail_on_row(open_row_, cut);
        }
        if (width() == 0) {
            return;
        }
        const std::size_t frames = rows_.starts.size() / width();
        if (rows_.starts.size() < declared_values()) {
            source_.fail(text_.size() - 1, "the motion ends after " + std::to_string(frames) +
                                               " rows, but Frames: says " + std::to_string(declared_frames_) + cut);
        }
        if (frames > limits::frames) {
            source_.fail(rows_.start(limits::frames, 0),
                         "more rows than the limit of " + std::to_string(limits::frames) + "; split the clip");
        }
        rows_.frames = static_cast<int>(frames);
    }

    const TextSource& source_;
    std::string_view text_;
    int declared_frames_;
    RowIndex rows_;
    std::vector<std::uint32_t> line_starts_;
    Run open_row_;
    std::optional<Run> misfit_;  ///< The first row that does not end with a line.
    bool has_row_on_one_line_ = false;
};

}  // namespace

RowIndex index_rows(const TextSource& source, std::size_t offset, int width, int declared_frames) {
    return RowIndexer(source, width, declared_frames).index(offset);
}

}  // namespace footplant::bvh
