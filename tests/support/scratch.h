#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace footplant::test {

/// An empty folder that is removed, with all in it, at the end of a test.
class Scratch {
public:
    Scratch()
        : path_(std::filesystem::temp_directory_path() / ("footplant-test-" + std::to_string(std::random_device{}()))) {
        std::filesystem::create_directories(path_);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

}  // namespace footplant::test
