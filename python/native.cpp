// footplant._native. Arrays cross as the bytes of .npy files, and settings as the words of their flags, so that the
// package reads and refuses just what the command does.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "app/batch/job.h"
#include "app/batch/threads.h"
#include "app/cli/interface.h"
#include "app/settings/codecs.h"
#include "app/version.h"
#include "footplant/core/motion/kinematics.h"
#include "footplant/io/arrays/array_document.h"
#include "footplant/io/encoding.h"
#include "footplant/pipeline.h"
#include "footplant/preview/preview.h"
#include "footplant/report/npy.h"
#include "footplant/report/report.h"

namespace footplant::python {
namespace {

namespace nb = nanobind;
namespace fs = std::filesystem;

using Keywords = std::map<std::string, app::Words>;

class UnknownKeyword : public Error {
public:
    using Error::Error;
};

nb::bytes to_bytes(const std::string& bytes) {
    return nb::bytes(bytes.data(), bytes.size());
}

/// `others` are the flags that apply besides those that shape the motion.
app::Request request_of(const Keywords& keywords, const app::Words& others) {
    app::Words known = others;
    for (const app::Setting& setting : app::all_settings()) {
        if (setting.group != app::Group::exchange && setting.group != app::Group::budget &&
            setting.group != app::Group::config_only) {
            known.push_back(setting.name);
        }
    }
    app::Request request{.no_cache = true};
    const std::vector<app::Flag> flags = app::all_commands().front().flags;
    for (const auto& [name, words] : keywords) {
        if (std::ranges::count(known, name) == 0) {
            throw UnknownKeyword("there is no setting '" + name + "' here" + app::suggestion(name, known));
        }
        const app::Flag& flag = *std::ranges::find(flags, name, &app::Flag::name);
        if (words.size() != 1 && !flag.syntax.repeats) {
            throw Error(name + " takes one value");
        }
        if (!flag.syntax.placeholder.empty() || app::parse_choice(words.front(), {"no", "yes"}) == 1) {
            flag.apply(words, request);
        }
    }
    return request;
}

/// Arrays and the settings to work on them with. Its members need no interpreter, and release its lock.
class Call {
public:
    Call(std::string name, const std::map<std::string, nb::bytes>& members, const std::vector<nb::bytes>& labels,
         const Keywords& keywords)
        : name_(std::move(name)) {
        for (const auto& [key, bytes] : members) {
            members_[key].assign(bytes.c_str(), bytes.size());
        }
        for (const nb::bytes& bytes : labels) {
            labels_.emplace_back(bytes.c_str(), bytes.size());
        }
        const app::Request request = request_of(keywords, {"jobs"});
        settings_ = app::ClipSettings{.flags = &request.settings}.resolve();
        jobs_ = request.jobs;
    }

    /// The report, the contacts of each take, and the arrays that changed.
    [[nodiscard]] nb::tuple run(bool cleans) const {
        std::string report;
        std::vector<std::string> contacts;
        std::shared_ptr<arrays::ArrayFile> file;
        {
            const nb::gil_scoped_release unlocked;
            const std::unique_ptr<Document> document = open(file);
            const Result result = cleans ? clean(*document, options()) : annotate(*document, options());
            report = report_json(result);
            std::ranges::transform(result.takes, std::back_inserter(contacts), contacts_npy);
        }
        nb::dict changed;
        for (const std::string& key : file->keys()) {
            if (const arrays::NpyArray* array = file->find({key}); array->is_changed()) {
                changed[key.c_str()] = to_bytes(array->bytes());
            }
        }
        return nb::make_tuple(
            report, tabulate<nb::bytes>(count(contacts), [&](int i) { return to_bytes(contacts[i]); }), changed);
    }

    /// The names of the joints; their world positions in each take, frame by frame, as doubles; and the metres in a
    /// unit.
    [[nodiscard]] nb::tuple positions() const {
        std::vector<std::string> names;
        std::vector<Path> takes;
        {
            const nb::gil_scoped_release unlocked;
            std::shared_ptr<arrays::ArrayFile> file;
            const std::unique_ptr<Document> document = open(file);
            const Skeleton& skeleton = document->skeleton();
            const std::vector<int> joints = skeleton.all_joints();
            std::ranges::transform(skeleton.joints, std::back_inserter(names), &Joint::name);
            std::vector<WorldTransform> pose;
            takes.resize(document->takes().size());
            for (int take = 0; take < count(takes); ++take) {
                const Clip clip = document->takes()[take].problem.empty() ? document->evaluate({take, joints}) : Clip();
                for (int frame = 0; frame < clip.frames(); ++frame) {
                    forward_kinematics(skeleton, clip, frame, joints, pose);
                    std::ranges::transform(pose, std::back_inserter(takes[take]), &WorldTransform::position);
                }
            }
        }
        return nb::make_tuple(
            names,
            tabulate<nb::bytes>(
                count(takes),
                [&](int take) { return nb::bytes(takes[take].data(), takes[take].size() * sizeof(Vec3)); }),
            settings_.options.rig.unit.value_or(1));
    }

    /// The page of the first takes. It cleans them again, so that a result need not keep their documents.
    [[nodiscard]] std::string preview() const {
        constexpr int most_takes = 8;
        const nb::gil_scoped_release unlocked;
        std::shared_ptr<arrays::ArrayFile> file;
        const std::unique_ptr<Document> original = open(file);
        const std::unique_ptr<Document> cleaned = open(file);
        Options first = options();
        if (first.takes.empty()) {
            first.takes = tabulate<std::string>(std::min(count(original->takes()), most_takes),
                                                [&](int take) { return original->takes()[take].name; });
        }
        const Result result = clean(*cleaned, first);
        return clip_page(*original, cleaned.get(), result, {.clip = name_, .has_index = false});
    }

private:
    [[nodiscard]] std::unique_ptr<Document> open(std::shared_ptr<arrays::ArrayFile>& file) const {
        file = std::make_shared<arrays::ArrayFile>(std::map(members_), name_);
        std::unique_ptr<Document> document = arrays::open_arrays(file, settings_.array_options());
        if (!labels_.empty() && labels_.size() != document->takes().size()) {
            throw Error("contacts has " + std::to_string(labels_.size()) + " samples, and the motion has " +
                        std::to_string(document->takes().size()));
        }
        return document;
    }

    /// Its threads end with it. A Call lives as long as its result, and threads do not survive a fork.
    [[nodiscard]] Options options() const {
        Options options = settings_.options;
        options.spread = app::thread_pool(jobs_);
        if (!labels_.empty()) {
            options.labels = [this](const TakeResult& take) {
                return labels_from_npy(labels_[take.index], "contacts", take);
            };
        }
        return options;
    }

    std::string name_;
    std::map<std::string, std::string> members_;
    std::vector<std::string> labels_;
    app::Settings settings_;
    int jobs_ = 0;
};

/// Where the clip and its report were written.
std::pair<fs::path, fs::path> clean_file(const fs::path& input, const fs::path& output, const Keywords& keywords) {
    const nb::gil_scoped_release unlocked;
    app::Request request =
        request_of(keywords, {"contacts", "emit", "overwrite", "preview", "config", "no-config", "jobs"});
    request.inputs = {input};
    request.output = output;
    if (std::error_code absent; fs::is_directory(input, absent) || output.empty()) {
        throw Error(input.string() +
                    ": clean_file takes one file, and where to write it; the footplant command takes folders");
    }
    const app::Plan plan = app::make_plan(request);
    const app::Job& job = plan.jobs.front();
    if (const app::Outcome outcome = app::write_job(request, plan, job); outcome.status != app::Status::done) {
        throw Error(outcome.message);
    }
    return {job.output, job.report};
}

void define(nb::module_& module) {
    module.attr("version") = std::string(app::version);
    nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            PyErr_SetString(PyExc_ValueError, as_utf8(error.what()).c_str());
        }
    });
    const nb::exception<UnknownKeyword> unknown(
        module, "UnknownSetting", nb::make_tuple(nb::handle(PyExc_ValueError), nb::handle(PyExc_TypeError)));
    nb::class_<Call>(module, "Call")
        .def(nb::init<std::string, const std::map<std::string, nb::bytes>&, const std::vector<nb::bytes>&,
                      const Keywords&>())
        .def("run", &Call::run)
        .def("positions", &Call::positions)
        .def("preview", &Call::preview);
    module.def("clean_file", clean_file);
}

}  // namespace
}  // namespace footplant::python

NB_MODULE(_native, module) {
    footplant::python::define(module);
}
