#include "footplant/report/csv.h"

#include "footplant/io/encoding.h"
#include "footplant/io/text.h"

namespace footplant {
namespace {

std::string csv_text(const std::string& name) {
    constexpr std::string_view formula_starts = "=+-@\t\r\n";
    std::string cell = "\"";
    const std::size_t first = name.find_first_not_of(' ');
    if (first != std::string::npos && formula_starts.find(name[first]) != std::string_view::npos) {
        cell += '\'';
    }
    for (const char letter : as_utf8(name)) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return cell + "\",";
}

std::string csv_number(double value) {
    return number_text(rounded_for_report(value));
}

std::string csv_interval(const Interval& interval, double fps) {
    std::string cells = std::to_string(interval.start) + ',' + std::to_string(interval.end) + ',' +
                        csv_number(interval.start / fps) + ',' + csv_number(interval.end / fps);
    for (const bool mark : {interval.wraps, interval.cut_start, interval.cut_end}) {
        cells += mark ? ",1" : ",0";
    }
    return cells;
}

std::string csv_contact(const Contact& contact, double fps) {
    std::string cells = csv_interval(contact, fps);
    for (const double value : {contact.position[0], contact.position[1], contact.position[2], contact.confidence}) {
        cells += ',' + csv_number(value);
    }
    return cells;
}

}  // namespace

std::string contacts_csv(const Result& result) {
    std::string csv =
        std::string(utf8_mark) +
        "source,take,character,foot,part,start,end,start_seconds,end_seconds,wraps,cut_start,cut_end,x,y,z,confidence"
        "\r\n";
    for (const TakeResult& take : result.takes) {
        for (const FootResult& foot : take.feet) {
            const std::string names =
                csv_text(result.source) + csv_text(take.name) + csv_text(take.character) + csv_text(foot.name);
            for (const Contact& contact : foot.toe) {
                csv += names + "toe," + csv_contact(contact, take.fps) + "\r\n";
            }
            for (const Contact& contact : foot.heel) {
                csv += names + "heel," + csv_contact(contact, take.fps) + "\r\n";
            }
            for (const Interval& step : foot.steps) {
                csv += names + "step," + csv_interval(step, take.fps) + ",,,,\r\n";
            }
        }
    }
    return csv;
}

}  // namespace footplant
