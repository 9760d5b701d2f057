#define CATCH_CONFIG_RUNNER
#include "catch.h"

// NOLINTNEXTLINE(bugprone-exception-escape): what Catch itself throws should end the run.
int main(int argc, char** argv) {
    return Catch::Session().run(argc, argv);
}
