# pip cannot install what a build needs of the system, so these stop it with the names of all that is missing.

set(debian_packages libasio-dev libassimp-dev libcli11-dev libeigen3-dev libfmt-dev libspdlog-dev libtomlplusplus-dev
    nlohmann-json3-dev zlib1g-dev libminizip-dev libutfcpp-dev libxxhash-dev libyaml-cpp-dev libpugixml-dev python3-dev)

function(refuse_without)
    list(JOIN ARGN " " names)
    if(names)
        message(FATAL_ERROR "Building footplant needs packages that are missing. On Debian or Ubuntu, run:\n"
            "  apt-get install ${names}")
    endif()
endfunction()

function(require_compiler)
    find_program(compiler NAMES $ENV{CXX} c++ g++ clang++ NO_CACHE)
    if(NOT compiler AND NOT DEFINED ENV{CXX} AND NOT CMAKE_CXX_COMPILER AND NOT WIN32)
        refuse_without(g++ ${debian_packages})
    endif()
endfunction()

function(require_libraries)
    set(needs asio.hpp assimp CLI11 Eigen3 fmt spdlog tomlplusplus nlohmann_json ZLIB Minizip utf8.h xxhash.h yaml-cpp pugixml
        Python)
    foreach(need package IN ZIP_LISTS needs debian_packages)
        if(need MATCHES "\\.h(pp)?$")
            find_path(${need}_FOUND ${need} PATH_SUFFIXES utf8cpp NO_CACHE)
        elseif(need STREQUAL "Python")
            find_package(Python QUIET COMPONENTS Interpreter Development.Module)
        else()
            find_package(${need} QUIET)
        endif()
        if(NOT ${need}_FOUND)
            list(APPEND missing ${package})
        endif()
    endforeach()
    refuse_without(${missing})
endfunction()
