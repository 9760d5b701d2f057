find_package(Catch2 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# Catch and its macros take longer to optimise than to run.
set(is_optimised "$<AND:$<NOT:$<CONFIG:Debug>>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>")

# A test program for a folder of lib/footplant.
function(footplant_unit_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    add_executable(${folder}_tests ${sources})
    footplant_compile_options(${folder}_tests)
    target_compile_options(${folder}_tests PRIVATE $<${is_optimised}:-O1>)
    target_link_libraries(${folder}_tests PRIVATE test_support catch_main)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

add_library(catch_main STATIC support/catch_main.cpp)
footplant_compile_options(catch_main)
target_compile_options(catch_main PRIVATE $<${is_optimised}:-O0>)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_main\\.cpp$")
add_library(test_support STATIC ${support_sources})
footplant_compile_options(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC FOOTPLANT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC footplant nlohmann_json::nlohmann_json)

foreach(folder core io report pipeline)
    footplant_unit_tests(${folder})
endforeach()
# Tests that need FOOTPLANT_CLIPS are hidden from those runs, and report a skip without it.
foreach(folder core pipeline)
    add_test(NAME ${folder}_corpus COMMAND ${folder}_tests [corpus])
    set_tests_properties(${folder}_corpus PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# What the tests in interop/ compare with other programs.
add_executable(pose_probe interop/pose_probe.cpp)
footplant_compile_options(pose_probe)
target_link_libraries(pose_probe PRIVATE footplant)

# What the tests in robots/ compare with MuJoCo.
add_executable(robot_probe robots/robot_probe.cpp)
footplant_compile_options(robot_probe)
target_link_libraries(robot_probe PRIVATE footplant)

# The baselines and the stage times of scripts/bench.
find_package(assimp REQUIRED)
add_executable(bench_probe bench/probe.cpp)
target_include_directories(bench_probe PRIVATE ${PROJECT_SOURCE_DIR})
footplant_compile_options(bench_probe)
target_link_libraries(bench_probe PRIVATE footplant assimp::assimp)

# Prints the clip that scripts/make-samples puts into data/samples.
add_executable(sample_walk support/sample_walk_main.cpp)
footplant_compile_options(sample_walk)
target_link_libraries(sample_walk PRIVATE test_support)

add_executable(pose_gap EXCLUDE_FROM_ALL release/pose_gap.cpp)
footplant_compile_options(pose_gap)
target_link_libraries(pose_gap PRIVATE footplant)
