// footplant._native. It cleans NumPy's arrays where they lie, through the same documents as a file of arrays.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <climits>

#include "footplant/batch/job.h"
#include "footplant/batch/kit_labels.h"
#include "footplant/batch/threads.h"
#include "footplant/batch/version.h"
#include "footplant/core/motion/kinematics.h"
#include "footplant/io/arrays/open_arrays.h"
#include "footplant/io/encoding.h"
#include "footplant/pipeline.h"
#include "footplant/preview/preview.h"
#include "footplant/report/label_arrays.h"
#include "footplant/report/report.h"
#include "keywords.h"
#include "watch.h"

namespace footplant::python {
namespace {

namespace nb = nanobind;
namespace fs = std::filesystem;

/// Floats of any size, with no negative stride.
using Array = nb::ndarray<nb::device::cpu>;
/// The arrays of each clip by key, or in one entry those of a whole batch.
using Clips = std::vector<std::map<std::string, Array>>;

arrays::NdArray view_of(const Array& array, const std::string& name) {
    return {array.data(),
            {{.size = static_cast<std::size_t>(array.dtype().bits / CHAR_BIT),
              .is_big_endian = std::endian::native == std::endian::big},
             {array.shape_ptr(), array.shape_ptr() + array.ndim()},
             {array.stride_ptr(), array.stride_ptr() + array.ndim()}},
            name};
}

/// A flat NumPy array for each of `rows`.
template <typename Number>
nb::list to_numpy(std::vector<std::vector<Number>> rows) {
    nb::list list;
    for (std::vector<Number>& row : rows) {
        auto* const values = new std::vector<Number>(std::move(row));
        const nb::capsule owner(values, [](void* held) noexcept { delete static_cast<std::vector<Number>*>(held); });
        list.append(nb::ndarray<nb::numpy, Number>(values->data(), {values->size()}, owner));
    }
    return list;
}

/// Frame by frame and joint by joint. None for a take that cannot be read.
std::vector<double> world_positions(const Document& document, int take) {
    const Skeleton& skeleton = document.skeleton();
    const std::vector<int> joints = skeleton.all_joints();
    const Clip clip = document.takes()[take].problem.empty() ? document.evaluate({take, joints}) : Clip();
    std::vector<double> values;
    std::vector<WorldTransform> pose;
    for (int frame = 0; frame < clip.frames(); ++frame) {
        forward_kinematics(skeleton, clip, frame, joints, pose);
        for (const WorldTransform& joint : pose) {
            values.insert(values.end(), joint.position.begin(), joint.position.end());
        }
    }
    return values;
}

Result work_on(Document& document, const Options& options, bool cleans) {
    return batch::run_with_checked_sides(
        document, options, [](const TakeResult& /*take*/) { return "contacts"; },
        [&](const Options& checked) { return cleans ? clean(document, checked) : annotate(document, checked); });
}

/// The settings and labels to work on arrays with. Its members release the interpreter's lock. Their threads end with
/// them: a Call lives as long as its result, and threads do not survive a fork.
class Call {
public:
    Call(std::string name, bool is_list, std::vector<Array> labels, const Keywords& keywords)
        : name_(std::move(name)), is_list_(is_list), labels_(std::move(labels)) {
        const batch::Request request = request_of(keywords, false);
        settings_ = batch::ClipSettings{.flags = &request.settings}.resolve();
        jobs_ = request.jobs;
    }

    /// The report; the contacts of each of its takes; the names of the joints; and if `places_joints`, their
    /// `world_positions` in each sample.
    [[nodiscard]] nb::tuple run(const Clips& clips, bool cleans, bool places_joints, nb::handle progress) const {
        std::string report;
        std::vector<std::vector<float>> contacts;
        std::vector<std::string> names;
        std::vector<std::vector<double>> positions;
        Watch watch(progress);
        watch.run([&] {
            const std::unique_ptr<Document> document = open(clips, watch);
            const Options options = options_for(watch);
            const Result result = work_on(*document, options, cleans);
            report = report_json(result, options.spread);
            std::ranges::transform(result.takes, std::back_inserter(contacts), contact_rows);
            std::ranges::transform(document->skeleton().joints, std::back_inserter(names), &Joint::name);
            positions = tabulate<std::vector<double>>(places_joints ? count(document->takes()) : 0, options.spread,
                                                      [&](int take) { return world_positions(*document, take); });
        });
        return nb::make_tuple(report, to_numpy(std::move(contacts)), names, to_numpy(std::move(positions)));
    }

    /// The page of the first takes. It cleans `copies` again, so that a result need not keep its documents.
    [[nodiscard]] std::string preview(const Clips& originals, const Clips& copies) const {
        constexpr int most_takes = 8;
        std::string page;
        Watch watch{nb::none()};
        watch.run([&] {
            const std::unique_ptr<Document> original = open(originals, watch);
            const std::unique_ptr<Document> cleaned = open(copies, watch);
            Options first = options_for(watch);
            if (first.takes.empty()) {
                first.takes = tabulate<std::string>(std::min(count(original->takes()), most_takes),
                                                    [&](int take) { return original->takes()[take].name; });
            }
            const Result result = work_on(*cleaned, first, true);
            page = clip_page(*original, cleaned.get(), result, {.clip = name_, .has_index = false});
        });
        return page;
    }

    /// Metres in one unit of the arrays.
    [[nodiscard]] double unit() const { return settings_.options.rig.unit.value_or(1); }

private:
    [[nodiscard]] std::unique_ptr<Document> open(const Clips& clips, Watch& watch) const {
        std::vector<arrays::NamedClip> named;
        for (const auto& clip : clips) {
            std::map<std::string, arrays::NdArray> views;
            for (const auto& [key, array] : clip) {
                views.emplace(key, view_of(array, key));
            }
            named.push_back({std::to_string(named.size()), {std::move(views), name_}});
        }
        ArrayOptions options = settings_.array_options();
        options.on_sample = [&watch] { watch.poll(); };
        std::unique_ptr<Document> document =
            is_list_ ? arrays::open_clips(named, options) : arrays::open_arrays(named.at(0).arrays, options);
        if (!labels_.empty() && labels_.size() != document->takes().size()) {
            throw Error("contacts has " + std::to_string(labels_.size()) + " samples, and the motion has " +
                        std::to_string(document->takes().size()));
        }
        return document;
    }

    [[nodiscard]] Options options_for(Watch& watch) const {
        Options options = settings_.options;
        options.spread = watch.watched(batch::thread_pool(jobs_));
        options.on_stage = [&watch](Stage /*stage*/) { watch.poll(); };
        options.on_take = [&watch](int takes) { watch.count_take(takes); };
        if (!labels_.empty()) {
            options.labels = [this](const TakeResult& take) {
                return labels_from_array(view_of(labels_[take.index], "contacts"), take);
            };
        }
        return options;
    }

    std::string name_;
    bool is_list_;
    std::vector<Array> labels_;
    Settings settings_;
    int jobs_ = 0;
};

/// Where the clip and its report were written.
std::pair<fs::path, fs::path> clean_file(const fs::path& input, const fs::path& output, const Keywords& keywords,
                                         nb::handle progress) {
    batch::Request request = request_of(keywords, true);
    request.inputs = {input};
    request.output = output;
    if (std::error_code absent; fs::is_directory(input, absent) || output.empty()) {
        throw Error(input.string() +
                    ": clean_file takes one file, and where to write it; the footplant command takes folders");
    }
    std::pair<fs::path, fs::path> written;
    Watch watch(progress);
    watch.run([&] {
        batch::Plan plan = batch::make_plan(request);
        batch::Job& job = plan.jobs.front();
        job.spread = watch.watched(job.spread);
        job.on_work = [&watch] { watch.poll(); };
        job.on_take = [&watch](int takes) { watch.count_take(takes); };
        if (const batch::Outcome outcome = batch::write_job(request, plan, job);
            outcome.status != batch::Status::done) {
            throw Error(outcome.message);
        }
        written = {job.output, job.report};
    });
    return written;
}

void define(nb::module_& module) {
    module.attr("version") = std::string(batch::version);
    const nb::object input_error = nb::exception<Error>(module, "InputError", PyExc_ValueError);
    // A path in a message need not be UTF-8.
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const Error& error) {
                PyErr_SetString(static_cast<PyObject*>(type), as_utf8(error.what()).c_str());
            }
        },
        input_error.ptr());
    const nb::exception<UnknownKeyword> unknown(
        module, "UnknownSetting", nb::make_tuple(nb::handle(PyExc_ValueError), nb::handle(PyExc_TypeError)));
    nb::class_<Call>(module, "Call")
        .def(nb::init<std::string, bool, std::vector<Array>, const Keywords&>())
        .def("run", &Call::run, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
        .def("preview", &Call::preview)
        .def("unit", &Call::unit);
    module.def("clean_file", clean_file, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
    module.def("known_keywords", known_keywords);
}

}  // namespace
}  // namespace footplant::python

NB_MODULE(_native, module) {
    footplant::python::define(module);
}
