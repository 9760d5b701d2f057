// Prints the sample clip: a walk whose root moves 25% too fast.

#include <iostream>

#include "support/gait.h"

int main() {
    using namespace footplant::test;
    std::cout << bvh_text(with_root_scale(perform(walk({.seconds = 4})), 1.25));
}
