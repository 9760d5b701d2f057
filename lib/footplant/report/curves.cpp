#include "footplant/report/curves.h"

#include "footplant/core/motion/edits.h"
#include "footplant/report/contact_signal.h"

namespace footplant {

void add_contact_curves(Document& document, const Result& result) {
    Edits edits;
    for (const TakeResult& take : result.takes) {
        for (const FootResult& foot : take.feet) {
            const auto add = [&](const char* suffix, std::vector<float> values) {
                values.resize(take.frames);
                edits.of_take(take.index).curves.push_back({foot.ankle.index, foot.name + suffix, std::move(values)});
            };
            add("_contact", contact_signal(foot.steps, take.frames));
            add("_toe_still", contact_signal(foot.toe, take.frames));
            add("_heel_still", contact_signal(foot.heel, take.frames));
            add("_speed", foot.toe_speed);
        }
    }
    document.apply(edits);
}

}  // namespace footplant
