#include "footplant/io/bvh/header.h"

#include <cmath>
#include <optional>
#include <utility>

#include "footplant/io/bvh/numbers.h"
#include "footplant/io/limits.h"
#include "footplant/io/text.h"

namespace footplant::bvh {
namespace {

constexpr bool is_brace(char letter) {
    return letter == '{' || letter == '}';
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// A BVH lists the outermost rotation first.
EulerOrder order_of(const std::vector<int>& listed) {
    return listed.size() < 2 ? EulerOrder::xyz : euler_order(listed.back(), listed.front());
}

class HeaderParser {
public:
    explicit HeaderParser(const TextSource& source) : source_(source), text_(source.text()) {}

    Header parse() && {
        if (text_.starts_with(utf8_mark)) {
            at_ = utf8_mark.size();
            note("a byte-order mark");
        }
        if (!accept("HIERARCHY")) {
            fail("this is not a BVH file: it begins with " + excerpt(peek()) + " instead of HIERARCHY");
        }
        while (!open_.empty() || header_.channels.empty() || !accept("MOTION")) {
            parse_statement();
        }
        parse_timing();
        header_.end = at_;
        return std::move(header_);
    }

private:
    /// A joint whose closing brace is still to come.
    struct OpenJoint {
        int joint = no_joint;
        bool has_offset = false;
        bool has_channels = false;
    };

    [[noreturn]] void fail(const std::string& message) const { source_.fail(at_, message); }

    [[noreturn]] void expected(const std::string& what) {
        const std::string_view found = peek();
        if (at_ + found.size() == text_.size()) {
            fail("the file ends where " + what + " should be: it is cut short; copy or export it again");
        }
        fail("expected " + what + ", but found " + excerpt(found));
    }

    void note(std::string_view oddity) {
        if (header_.dialect.empty()) {
            header_.dialect = oddity;
        }
    }

    [[nodiscard]] std::size_t line_end() const {
        return std::find_if(text_.begin() + at_, text_.end(), is_line_end) - text_.begin();
    }

    void skip_gap() {
        while (at_ < text_.size()) {
            if (is_blank(text_[at_])) {
                ++at_;
            } else if (starts_comment(text_.substr(at_))) {
                note("a comment");
                at_ = line_end();
            } else {
                break;
            }
        }
    }

    /// The next word. A brace or a colon is a word by itself.
    std::string_view peek() {
        skip_gap();
        const auto stands_alone = [](char letter) { return is_brace(letter) || letter == ':'; };
        std::size_t end = at_;
        while (end < text_.size() && !is_blank(text_[end]) && !stands_alone(text_[end])) {
            ++end;
        }
        return text_.substr(at_, std::max<std::size_t>(end - at_, 1));
    }

    bool accept(std::string_view keyword) {
        const std::string_view word = peek();
        if (!same_but_for_case(word, keyword)) {
            return false;
        }
        if (word != keyword) {
            note("keywords in another letter case");
        }
        move_to(at_ + word.size());
        return true;
    }

    /// Moves to the end of a word.
    void move_to(std::size_t end) {
        at_ = end;
        if (at_ < text_.size() && !is_blank(text_[at_]) && text_[at_] != ':') {
            note("words with no space between them");
        }
    }

    double take_number(const std::string& what) {
        skip_gap();
        const Number number = scan_number(text_.data() + at_);
        if (number.end == nullptr ||
            !(is_blank(*number.end) || is_brace(*number.end) || *number.end == '-' || *number.end == '\0')) {
            expected(what);
        }
        move_to(number.end - text_.data());
        return number.value;
    }

    void parse_statement() {
        if (accept("ROOT") || accept("JOINT")) {
            open_joint(false);
        } else if (open_.empty()) {
            expected(header_.channels.empty() ? "ROOT" : "MOTION");
        } else if (accept("End") || accept("EndSite") || accept("End_Site")) {
            open_joint(true);
        } else if (accept("OFFSET")) {
            parse_offset();
        } else if (accept("CHANNELS")) {
            parse_channels();
        } else if (accept("}")) {
            open_.pop_back();
        } else {
            expected("OFFSET, CHANNELS, JOINT, End Site or the } of joint " + excerpt(joint().name));
        }
    }

    /// The rest of the line, and the opening brace: on a later line or, failing that, the first on this one.
    std::string_view take_title() {
        const std::size_t start = at_;
        const std::size_t brace = std::min(text_.find_first_of("{\r\n", start), text_.size());
        constexpr std::size_t longest_line = 4096;  // Keeps a hierarchy on one line from being searched over and over.
        const std::size_t line_length = text_.substr(brace, longest_line).find_first_of("\r\n");
        if (line_length != std::string_view::npos) {
            at_ = brace + line_length;
            if (accept("{")) {
                return trimmed(text_.substr(start, brace + line_length - start));
            }
        }
        if (!is_blank(text_[brace - 1]) && brace < text_.size() && text_[brace] == '{') {
            note("words with no space between them");
        }
        at_ = brace;
        if (!accept("{")) {
            expected("{");
        }
        return trimmed(text_.substr(start, brace - start));
    }

    void open_joint(bool is_end_site) {
        if (std::ssize(open_) == limits::depth) {
            fail("the hierarchy is deeper than the limit of " + std::to_string(limits::depth) + " joints");
        }
        if (header_.skeleton.size() == limits::joints) {
            fail("the hierarchy has more than the limit of " + std::to_string(limits::joints) + " joints");
        }
        if (open_.empty() && !header_.channels.empty()) {
            note("several roots");
        }
        const std::string_view title = take_title();
        if (is_end_site && title != "Site") {
            note("an End Site with a name or another spelling");
        } else if (title.empty() || std::ranges::any_of(title, is_blank)) {
            note("a joint name that is empty or has a space");
        }
        header_.skeleton.joints.push_back({.name = std::string(is_end_site ? "" : title),
                                           .parent = open_.empty() ? no_joint : open_.back().joint,
                                           .can_translate = {},
                                           .rotation_channels = 0,
                                           .is_end_site = is_end_site});
        header_.channels.emplace_back();
        open_.push_back({header_.skeleton.size() - 1});
    }

    Joint& joint() { return header_.skeleton.joints[open_.back().joint]; }

    void parse_offset() {
        if (std::exchange(open_.back().has_offset, true)) {
            fail("joint " + excerpt(joint().name) + " has a second OFFSET; a JOINT line or a brace is missing");
        }
        for (double& coordinate : joint().rest.translation) {
            coordinate = take_number("three numbers after OFFSET");
            if (std::isnan(coordinate)) {
                fail("the OFFSET of joint " + excerpt(joint().name) + " is not a usable number; export the clip again");
            }
        }
    }

    void parse_channels() {
        if (std::exchange(open_.back().has_channels, true)) {
            fail("joint " + excerpt(joint().name) + " has a second CHANNELS; a JOINT line or a brace is missing");
        }
        if (joint().is_end_site || open_.back().joint != header_.skeleton.size() - 1) {
            note("channels in an End Site or after a child");
        }
        constexpr int most_channels = 9;
        const double count = take_number("the number of channels");
        if (!(count >= 0 && count <= most_channels) || count != std::floor(count)) {
            fail("joint " + excerpt(joint().name) + " must have 0 to 9 channels");
        }
        JointChannels& channels = header_.channels[open_.back().joint];
        std::vector<int> rotations;
        for (int listed = 0; listed < static_cast<int>(count); ++listed) {
            if (const auto turned = accept_channel("rotation", channels.rotation)) {
                rotations.push_back(*turned);
            } else if (const auto moved = accept_channel("position", channels.position)) {
                joint().can_translate[*moved] = true;
            } else if (accept_channel("scale", channels.scale)) {
                note("scale channels");
            } else {
                expected("a channel such as Xposition or Zrotation");
            }
        }
        channels.order = order_of(rotations);
        joint().rotation_channels = static_cast<int>(rotations.size());
        joint().is_end_site = joint().is_end_site && count == 0;
        if (rotations.size() == 1 || rotations.size() == 2) {
            Vec3 range = Vec3::Zero();
            for (const int axis : rotations) {
                range[axis] = std::numeric_limits<double>::infinity();
            }
            joint().limits = RotationLimits{-range, range, channels.order};
        }
    }

    /// If the next word is a channel of this `kind`, gives it the next column and returns its axis.
    std::optional<int> accept_channel(std::string_view kind, Columns& columns) {
        for (int axis = 0; axis < 3; ++axis) {
            const std::string name = static_cast<char>('X' + axis) + std::string(kind);
            if (accept(name)) {
                if (std::exchange(columns[axis], header_.width++) != no_column) {
                    fail("joint " + excerpt(joint().name) + " lists " + name + " twice; export it with three axes");
                }
                return axis;
            }
        }
        return std::nullopt;
    }

    void take_colon() {
        const std::string_view rest = text_.substr(at_);
        if (rest.size() < 2 || rest[0] != ':' || !is_blank(rest[1])) {
            note("other spacing around the colon of Frames or Frame Time");
        }
        accept(":");
    }

    void parse_timing() {
        if (!accept("Frames")) {
            expected("Frames:");
        }
        take_colon();
        const std::string declared = excerpt(peek());
        const double frames = take_number("the number of frames");
        if (!(frames >= 0 && frames <= limits::frames) || frames != std::floor(frames)) {
            fail("Frames: is " + declared + ", but must be a whole number up to the limit of " +
                 std::to_string(limits::frames));
        }
        header_.frames = static_cast<int>(frames);
        if (!accept("FrameTime") && !(accept("Frame") && accept("Time"))) {
            expected("Frame Time:");
        }
        take_colon();
        constexpr double shortest_frame = 1e-6;
        const double frame_time = take_number("the frame time in seconds");
        header_.frame_time = frame_time >= shortest_frame ? frame_time : 0;
    }

    const TextSource& source_;
    std::string_view text_;
    std::size_t at_ = 0;
    Header header_;
    std::vector<OpenJoint> open_;
};

}  // namespace

Header parse_header(const TextSource& source) {
    return HeaderParser(source).parse();
}

}  // namespace footplant::bvh
