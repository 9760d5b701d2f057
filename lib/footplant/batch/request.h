#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "footplant/settings/settings.h"

namespace footplant::batch {

enum class Command { clean, contacts, check, inspect };

enum class ExitCode { done = 0, over_budget = 1, failed = 2 };

/// One of `count` parts of the inputs, from 1.
struct Shard {
    int index = 1;
    int count = 1;
};

/// What the command line asks for. An empty path was not given.
struct Request {
    Command command = Command::clean;
    std::vector<std::filesystem::path> inputs;
    std::vector<Assignment> settings;

    std::filesystem::path output;
    std::filesystem::path files_from;
    std::filesystem::path base;
    std::filesystem::path config;
    std::filesystem::path depfile;
    std::filesystem::path stamp;
    std::filesystem::path junit;
    std::filesystem::path baseline;
    std::filesystem::path write_baseline;
    Shard shard;
    int jobs = 0;  ///< Zero for one per core.

    bool arrays = false;
    bool no_config = false;
    bool no_cache = false;
    bool force = false;
    bool overwrite = false;
    bool preview = false;
    bool strict = false;
    bool json = false;
    bool quiet = false;
    bool verbose = false;
};

}  // namespace footplant::batch
