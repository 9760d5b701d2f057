# The libFuzzer targets: a project of its own, since it needs Clang and only part of the library. See ./run.
cmake_minimum_required(VERSION 3.22)
project(footplant_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/../../cmake)
find_package(assimp REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Minizip REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -D_GLIBCXX_ASSERTIONS ${sanitizers})
add_link_options(${sanitizers})

cmake_path(SET top NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${top}/lib/footplant/io/*.cpp ${top}/lib/footplant/core/motion/*.cpp
    ${top}/lib/footplant/core/rig/*.cpp)
add_library(parsers STATIC ${sources} ${top}/tests/support/documents.cpp)
target_compile_options(parsers PRIVATE -fsanitize=fuzzer-no-link)
target_include_directories(parsers PUBLIC ${top}/lib ${top}/tests)
target_include_directories(parsers SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(parsers PUBLIC Eigen3::Eigen assimp::assimp Minizip::Minizip nlohmann_json::nlohmann_json
    pugixml::pugixml ZLIB::ZLIB)

# Targets with one extension differ in their seeds, which lead each into its own parser.
foreach(target bvh gltf fbx_binary fbx_ascii npy npz pkl pt csv_robot txt_robot npz_robot pkl_robot)
    string(REGEX REPLACE "_.*" "" extension ${target})
    string(REGEX MATCH "_robot" is_robot ${target})
    add_executable(fuzz_${target} target.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE FOOTPLANT_FUZZ_EXTENSION=".${extension}"
        FOOTPLANT_FUZZ_ROBOT="$<$<BOOL:${is_robot}>:corpus/robot.xml>")
    target_link_libraries(fuzz_${target} PRIVATE parsers)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
foreach(target xml_mjcf xml_urdf)
    add_executable(fuzz_${target} model_target.cpp)
    target_link_libraries(fuzz_${target} PRIVATE parsers)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()

set(samples seeds.cpp bvh_sample.cpp fbx_sample.cpp gltf_sample.cpp)
list(TRANSFORM samples PREPEND ${top}/tests/support/)
add_executable(write_seeds write_seeds.cpp ${samples})
target_compile_options(write_seeds PRIVATE -O0 -fno-sanitize=all)
target_link_libraries(write_seeds PRIVATE parsers)
