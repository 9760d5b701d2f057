cmake_minimum_required(VERSION 3.22)
if(SKBUILD)
    include(cmake/name_missing_packages.cmake)
    require_compiler()
endif()
project(footplant VERSION 0.3.0 DESCRIPTION "Removes foot sliding from animation" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()
option(FOOTPLANT_BUILD_APP "Build the command line, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(FOOTPLANT_BUILD_PYTHON "Build the Python package too, which needs nanobind" OFF)
option(FOOTPLANT_WERROR "Treat compiler warnings as errors" OFF)
option(FOOTPLANT_SANITIZE "Build with ASan and UBSan" OFF)
option(FOOTPLANT_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(FOOTPLANT_CORE_ONLY "Build only footplant::core, which needs nothing but Eigen" OFF)
# A compiler cache does better with one file at a time.
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" has_no_compiler_cache)
option(FOOTPLANT_UNITY "Compile each folder as one unit, for a quicker full build" ${has_no_compiler_cache})
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

if(FOOTPLANT_SANITIZE)
    # Left out: checks on every use of a pointer, which are slow to compile into Eigen and which ASan mostly repeats.
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
        -fno-sanitize=alignment,null,object-size,vptr)
    # -O1 and line numbers alone keep both the build and the tests quick.
    add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(${sanitizers})
elseif(FOOTPLANT_SANITIZE_THREADS)
    add_compile_options(-fsanitize=thread -O1 -g1)
    add_link_options(-fsanitize=thread)
endif()

# Warnings, floating-point rules and grouping for every target of this project.
function(footplant_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    # So that the library can be part of a plug-in or a Python module.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
    # GCC notes that AVX passes a Packet differently. No call that passes one leaves a kernel.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /utf-8 $<$<BOOL:${FOOTPLANT_WERROR}>:/WX>)
    else()
        # Fused multiply-adds would make the output depend on the processor.
        target_compile_options(${target} PRIVATE
            -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
            -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wno-missing-field-initializers
            $<$<BOOL:${FOOTPLANT_WERROR}>:-Werror>)
    endif()
    if(FOOTPLANT_UNITY)
        # Most of a file's time goes to the headers of Eigen and the standard library. The price is that the private
        # names of one folder must differ.
        get_target_property(sources ${target} SOURCES)
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH folder)
            cmake_path(GET folder FILENAME group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP "in_${group}")
        endforeach()
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
        # GCC takes each source of a unit for a header.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endif()
endfunction()

if(SKBUILD)
    require_libraries()
endif()
add_subdirectory(lib)
if(FOOTPLANT_CORE_ONLY)
    return()
endif()
if(FOOTPLANT_BUILD_APP)
    add_subdirectory(app)
endif()
if(FOOTPLANT_BUILD_PYTHON)
    add_subdirectory(python)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    include(cmake/install.cmake)
    include(CTest)
    if(BUILD_TESTING)
        add_subdirectory(tests)
    endif()
endif()
