find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(footplant_app ${sources})
target_include_directories(footplant_app PRIVATE ${PROJECT_SOURCE_DIR})
# Only MSVC takes a manifest as a source.
if(MINGW)
    enable_language(RC)
    file(CONFIGURE OUTPUT footplant.rc CONTENT "1 24 \"${CMAKE_CURRENT_SOURCE_DIR}/footplant.manifest\"")
endif()
target_sources(footplant_app PRIVATE $<IF:$<BOOL:${MINGW}>,${CMAKE_CURRENT_BINARY_DIR}/footplant.rc,footplant.manifest>)
set_target_properties(footplant_app PROPERTIES OUTPUT_NAME footplant RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
footplant_compile_options(footplant_app)
target_link_libraries(footplant_app PRIVATE footplant_batch CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
    spdlog::spdlog)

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
