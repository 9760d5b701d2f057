// What the benchmark cannot time from outside a process: its baselines, and the stages of a job.
// Prints a name and seconds of CPU time on each line.

#include <array>
#include <assimp/Importer.hpp>
#include <ctime>
#include <iostream>
#include <map>

#include "footplant/io/platform.h"
#include "footplant/pipeline.h"
#include "footplant/report/report.h"
#include "footplant/take_reader.h"

namespace footplant {
namespace {

/// Charges CPU time to whatever began last.
class Stopwatch {
public:
    void begin(std::string_view name) {
        stop();
        running_ = name;
    }

    void print() {
        stop();
        for (const auto& [name, ticks] : spent_) {
            std::cout << name << ' ' << static_cast<double>(ticks) / CLOCKS_PER_SEC << '\n';
        }
    }

private:
    void stop() {
        const std::clock_t now = std::clock();
        if (!running_.empty()) {
            spent_[running_] += now - since_;
        }
        since_ = now;
    }

    std::map<std::string_view, std::clock_t> spent_;
    std::string_view running_;
    std::clock_t since_ = 0;
};

/// With Assimp's default settings and no post-processing. Freeing the scene is not counted.
void time_assimp(const std::string& path) {
    Assimp::Importer importer;
    Stopwatch watch;
    watch.begin("load");
    if (importer.ReadFile(path, 0) == nullptr) {
        throw Error(path + ": " + importer.GetErrorString());
    }
    watch.print();
}

void time_stages(const std::string& path, const std::string& output, Reader reader, Solver solver) {
    constexpr std::array names = {"read", "rig", "detect", "solve", "pose", "write", "measure"};
    tune_heap();
    Stopwatch watch;
    Options options{.reader = reader, .take = {.solver = solver}};
    options.on_stage = [&](Stage stage) { watch.begin(names.at(static_cast<std::size_t>(stage))); };
    options.on_stage(Stage::read);
    const std::unique_ptr<Document> document = load_document(path);
    const Result result = clean(*document, options);
    options.on_stage(Stage::write);
    write_file(output + ".json", report_json(result));
    save_document(*document, output);
    watch.print();
}

/// The core on the takes of an array, which are read beforehand, with nothing written or read back.
void time_core(const std::string& path) {
    const std::unique_ptr<Document> document = load_document(path);
    const Options options{.take = {.fps = 30}};
    const TakeReader reader(*document, options);
    const auto casts = tabulate<Cast>(reader.size(), [&](int entry) { return reader.read(entry); });
    Stopwatch watch;
    watch.begin("core");
    for (const Cast& cast : casts) {
        const Take& take = cast.takes.front();
        const SolvedTake solved = solve_take(take, options);
        std::ignore = measure_result(take, solved, with_edits(take.clip, solved.edits));
    }
    watch.print();
}

void probe(const std::vector<std::string>& words) {
    if (words.size() == 2 && words[0] == "assimp") {
        time_assimp(words[1]);
    } else if (words.size() == 2 && words[0] == "core") {
        time_core(words[1]);
    } else if (words.size() == 3 && (words[0] == "default" || words[0] == "native" || words[0] == "relax")) {
        time_stages(words[1], words[2], words[0] == "native" ? Reader::native : Reader::automatic,
                    words[0] == "relax" ? Solver::relax : Solver::direct);
    } else {
        throw Error("usage: bench_probe assimp|core CLIP, or bench_probe default|native|relax CLIP OUTPUT");
    }
}

}  // namespace
}  // namespace footplant

int main(int argc, char** argv) {
    try {
        footplant::probe({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
