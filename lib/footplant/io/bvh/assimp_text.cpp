#include "footplant/io/bvh/assimp_text.h"

#include <map>

#include "footplant/io/bvh/numbers.h"
#include "footplant/io/encoding.h"

namespace footplant::bvh {
namespace {

/// By column.
std::map<int, std::string> channel_names(const JointChannels& channels) {
    std::map<int, std::string> names;
    for (const auto& [columns, kind] :
         {std::pair{channels.position, "position"}, {channels.rotation, "rotation"}, {channels.scale, "scale"}}) {
        for (int axis = 0; axis < 3; ++axis) {
            names[columns[axis]] = std::string(1, static_cast<char>('X' + axis)) + kind;
        }
    }
    names.erase(no_column);
    return names;
}

/// Adds to `columns` those that `joints` have.
std::string hierarchy_of(const Header& header, const std::vector<int>& joints, std::vector<int>& columns) {
    std::string text = "HIERARCHY\n";
    std::vector<int> open;
    const auto close_down_to = [&](int parent) {
        for (; !open.empty() && open.back() != parent; open.pop_back()) {
            text += "}\n";
        }
    };
    for (const int index : joints) {
        const Joint& joint = header.skeleton[index];
        close_down_to(joint.parent);
        text += joint.is_end_site ? "End Site" : (open.empty() ? "ROOT " : "JOINT ") + joint.name;
        text += "\n{\nOFFSET";
        open.push_back(index);
        for (const double coordinate : joint.rest.translation) {
            text += ' ' + number_text(coordinate);
        }
        const std::map<int, std::string> names = channel_names(header.channels[index]);
        text += names.empty() ? "" : "\nCHANNELS " + std::to_string(names.size());
        for (const auto& [column, name] : names) {
            text += ' ' + name;
            columns.push_back(column);
        }
        text += '\n';
    }
    close_down_to(no_joint);
    return text;
}

/// Without the zeros at the end of its decimals. Assimp takes its time by the character.
std::string_view shortened(std::string_view number) {
    if (number.back() != '0') {
        return number;
    }
    const std::size_t point = number.find('.');
    const std::string_view decimals = number.substr(std::min(point, number.size() - 1) + 1);
    if (point == 0 || decimals.empty() || !is_digit(number[point - 1]) || !std::ranges::all_of(decimals, is_digit)) {
        return number;
    }
    const std::size_t last = number.find_last_not_of('0');
    return number.substr(0, last == point ? point : last + 1);
}

}  // namespace

std::string text_for_assimp(const TextSource& source, const Header& header, const RowIndex& rows,
                            const std::vector<int>& joints, FrameRange frames) {
    std::vector<int> columns;
    std::string text = hierarchy_of(header, joints, columns);
    text +=
        "MOTION\nFrames: " + std::to_string(frames.size()) + "\nFrame Time: " + number_text(header.frame_time) + '\n';
    Cursor cursor(source, rows);
    for (int frame = frames.start; frame < frames.end; ++frame) {
        cursor.prefetch_row(frame + 2, columns);
        for (const int column : columns) {
            const char* const start = cursor.seek(frame, column);
            text.append(shortened({start, cursor.skip()})).push_back(' ');
        }
    }
    return text;
}

}  // namespace footplant::bvh
