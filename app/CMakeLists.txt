find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
# These come with no CMake package, and only their headers are used.
find_path(ASIO_INCLUDE_DIR asio/thread_pool.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

file(GLOB_RECURSE program_files CONFIGURE_DEPENDS *.cpp *.h ${PROJECT_SOURCE_DIR}/lib/footplant/*
    ${PROJECT_SOURCE_DIR}/data/preview/*)
list(FILTER program_files EXCLUDE REGEX "/node_modules/")
file(CONFIGURE OUTPUT program_files.txt CONTENT "${program_files}" @ONLY)
add_custom_command(OUTPUT version.cpp
    COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
    DEPENDS ${program_files} ${CMAKE_CURRENT_BINARY_DIR}/program_files.txt ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
    VERBATIM)

# All but main, which the Python package uses too.
list(FILTER sources EXCLUDE REGEX "/app/main\\.cpp$")
add_library(footplant_commands STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
footplant_compile_options(footplant_commands)
target_include_directories(footplant_commands PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(footplant_commands SYSTEM PRIVATE ${ASIO_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(footplant_commands PUBLIC footplant PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
    spdlog::spdlog Threads::Threads tomlplusplus::tomlplusplus
    $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> $<$<PLATFORM_ID:Windows>:ws2_32>)
# Asio includes windows.h, whose macros are to reach no other file.
set_source_files_properties(batch/threads.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(footplant_app main.cpp)
# Only MSVC takes a manifest as a source.
if(MINGW)
    enable_language(RC)
    file(CONFIGURE OUTPUT footplant.rc CONTENT "1 24 \"${CMAKE_CURRENT_SOURCE_DIR}/footplant.manifest\"")
endif()
target_sources(footplant_app PRIVATE $<IF:$<BOOL:${MINGW}>,${CMAKE_CURRENT_BINARY_DIR}/footplant.rc,footplant.manifest>)
set_target_properties(footplant_app PROPERTIES OUTPUT_NAME footplant RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
footplant_compile_options(footplant_app)
target_link_libraries(footplant_app PRIVATE footplant_commands)

# The program writes its own man page and completions, from the table that it parses its flags by. They are part of
# its build, so that whatever builds the program can be installed.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    foreach(kind man bash zsh fish)
        add_custom_command(TARGET footplant_app POST_BUILD
            COMMAND footplant_app --generate ${kind} > footplant.${kind}
            BYPRODUCTS footplant.${kind}
            VERBATIM)
    endforeach()
endif()
