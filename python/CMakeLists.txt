find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
    OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS keywords.cpp native.cpp watch.cpp)
footplant_compile_options(_native)
target_link_libraries(_native PRIVATE footplant_batch)
target_link_options(_native PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

if(SKBUILD)
    install(TARGETS _native DESTINATION footplant)
    install(TARGETS footplant_app DESTINATION ${SKBUILD_SCRIPTS_DIR})
    # Those of the libraries that a release links in.
    install(FILES ${FOOTPLANT_LICENSES} DESTINATION footplant)
else()
    # The package as the tests import it.
    set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY footplant)
    file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} footplant/*.py)
    foreach(module IN LISTS modules)
        configure_file(${module} ${module} COPYONLY)
    endforeach()
endif()
