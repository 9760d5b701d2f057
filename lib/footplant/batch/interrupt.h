#pragma once

namespace footplant::batch {

/// Makes Ctrl-C and a polite kill end the process at once, or as soon as no WriteGuard is alive.
void handle_interrupts();

/// Whether the process is waiting to end. No more work should be started.
[[nodiscard]] bool is_interrupted();

/// Holds off an interrupt while files are written, so that it leaves no temporary file behind.
class WriteGuard {
public:
    WriteGuard();
    ~WriteGuard();
    WriteGuard(const WriteGuard&) = delete;
    WriteGuard& operator=(const WriteGuard&) = delete;
};

}  // namespace footplant::batch
