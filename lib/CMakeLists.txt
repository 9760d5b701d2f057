find_package(assimp 5.2 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.10 REQUIRED)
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
add_library(footplant STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
add_library(footplant::footplant ALIAS footplant)
footplant_compile_options(footplant)
# A Vec3 that is stored as three numbers and loaded as a pair stalls the processor, so plain arithmetic is faster.
# Neither setting changes the layout of a type.
target_compile_definitions(footplant PRIVATE EIGEN_UNALIGNED_VECTORIZE=0)
target_compile_options(footplant PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
target_include_directories(footplant PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(footplant SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(footplant PUBLIC Eigen3::Eigen
    PRIVATE assimp::assimp $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads ZLIB::ZLIB)
