# No version is asked of Eigen or Assimp: their packages take a later major version for a mismatch.
find_package(Eigen3 REQUIRED NO_MODULE)

function(footplant_library target name)
    add_library(${target} STATIC ${ARGN})
    add_library(footplant::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    footplant_compile_options(${target})
    # A Vec3 that is stored as three numbers and loaded as a pair stalls the processor, so plain arithmetic is faster.
    # Neither setting changes the layout of a type.
    target_compile_definitions(${target} PRIVATE EIGEN_UNALIGNED_VECTORIZE=0)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
    target_link_libraries(${target} PUBLIC Eigen3::Eigen)
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS footplant/core/*.cpp)
footplant_library(footplant_core core ${core_sources})
if(FOOTPLANT_CORE_ONLY)
    return()
endif()

find_package(assimp REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Minizip REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
# Its CMake package names its target differently from release to release, and it is only headers.
find_path(UTF8CPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

file(GLOB page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/preview/*)
add_custom_command(OUTPUT page_assets.cpp
    COMMAND ${CMAKE_COMMAND} -DPAGES=${PROJECT_SOURCE_DIR}/data/preview -P ${PROJECT_SOURCE_DIR}/cmake/embed_pages.cmake
    DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/cmake/embed_pages.cmake
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS footplant/*.cpp)
file(GLOB batch_sources CONFIGURE_DEPENDS footplant/batch/*.cpp footplant/settings/*.cpp)
list(REMOVE_ITEM sources ${core_sources} ${batch_sources})
footplant_library(footplant footplant ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
# It holds the core too, so that a program links one archive.
target_sources(footplant PRIVATE $<TARGET_OBJECTS:footplant_core>)
add_dependencies(footplant footplant_core)
target_include_directories(footplant SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(footplant
    PRIVATE assimp::assimp Minizip::Minizip $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml
    Threads::Threads ZLIB::ZLIB)

# The macros of windows.h are to reach no other file.
set_source_files_properties(footplant/io/platform.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(footplant PRIVATE $<$<PLATFORM_ID:Windows>:ntdll>)
target_link_options(footplant INTERFACE $<$<BOOL:${MINGW}>:LINKER:--wrap=mbrtowc>)

# The settings, and the jobs on files, for the program and the Python package. They are not installed, so a program that
# links the library needs none of these packages.
if(NOT FOOTPLANT_BUILD_APP AND NOT FOOTPLANT_BUILD_PYTHON)
    return()
endif()
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
# These come with no CMake package, and only their headers are used.
find_path(ASIO_INCLUDE_DIR asio/thread_pool.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE program_files CONFIGURE_DEPENDS footplant/* ${PROJECT_SOURCE_DIR}/app/*.cpp ${PROJECT_SOURCE_DIR}/app/*.h)
list(APPEND program_files ${page_sources})
list(FILTER program_files EXCLUDE REGEX "/node_modules$")
file(CONFIGURE OUTPUT program_files.txt CONTENT "${program_files}" @ONLY)
add_custom_command(OUTPUT version.cpp
    COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
    DEPENDS ${program_files} ${CMAKE_CURRENT_BINARY_DIR}/program_files.txt ${PROJECT_SOURCE_DIR}/cmake/write_version.cmake
    VERBATIM)

add_library(footplant_batch STATIC ${batch_sources} ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
footplant_compile_options(footplant_batch)
target_include_directories(footplant_batch SYSTEM PRIVATE ${ASIO_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(footplant_batch PUBLIC footplant PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    tomlplusplus::tomlplusplus $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>
    $<$<PLATFORM_ID:Windows>:ws2_32>)
# Asio includes windows.h too.
set_source_files_properties(footplant/batch/threads.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
