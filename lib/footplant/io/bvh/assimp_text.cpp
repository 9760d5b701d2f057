#include "footplant/io/bvh/assimp_text.h"

#include <map>
#include <ranges>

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

/// Adds to `runs` the first and last column of each stretch that `joints` have.
std::string hierarchy_of(const Header& header, const std::vector<int>& joints, std::vector<std::pair<int, int>>& runs) {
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
            if (runs.empty() || runs.back().second + 1 != column) {
                runs.emplace_back(column, column);
            }
            runs.back().second = column;
        }
        text += '\n';
    }
    close_down_to(no_joint);
    return text;
}

}  // namespace

std::string text_for_assimp(const TextSource& source, const Header& header, const RowIndex& rows,
                            const std::vector<int>& joints, FrameRange frames) {
    std::vector<std::pair<int, int>> runs;
    std::string text = hierarchy_of(header, joints, runs);
    text +=
        "MOTION\nFrames: " + std::to_string(frames.size()) + "\nFrame Time: " + number_text(header.frame_time) + '\n';
    std::vector<int> columns;
    for (const auto& [first, last] : runs) {
        std::ranges::copy(std::views::iota(first, last + 1), std::back_inserter(columns));
    }
    Cursor cursor(source, rows);
    for (int frame = frames.start; frame < frames.end; ++frame) {
        cursor.prefetch_row(frame + 2, columns);
        for (const auto& [first, last] : runs) {
            const char* const start = cursor.seek(frame, first);
            cursor.seek(frame, last);
            text.append(start, cursor.skip()).push_back('\n');
        }
    }
    return text;
}

}  // namespace footplant::bvh
