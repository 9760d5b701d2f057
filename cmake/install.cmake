# What `cmake --install` installs, and the .deb that `cpack` makes of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The library's public interface. Every other header is its own business.
set(public_headers
    axis.h error.h inertial_lock.h options.h pipeline.h result.h
    core/clean_clip.h core/motion/clip.h core/motion/euler.h core/motion/math.h core/motion/skeleton.h
    io/document.h io/files.h
    report/csv.h report/curves.h report/labels.h report/npy.h report/report.h)
foreach(header IN LISTS public_headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES lib/footplant/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/footplant/${folder})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/footplant)
foreach(target footplant footplant_core)
    install(TARGETS ${target} EXPORT ${target}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${target}-targets NAMESPACE footplant:: DESTINATION ${package_folder})
endforeach()
# A program written for one release works with every later one.
write_basic_package_version_file(footplant-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/footplant-config.cmake cmake/FindMinizip.cmake ${PROJECT_BINARY_DIR}/footplant-config-version.cmake
    DESTINATION ${package_folder})

install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES data/blender_markers.py data/contacts.schema.json data/root.schema.json
    DESTINATION ${CMAKE_INSTALL_DATADIR}/footplant)
install(DIRECTORY integrations/godot integrations/unreal DESTINATION ${CMAKE_INSTALL_DATADIR}/footplant
    PATTERN __pycache__ EXCLUDE)

function(footplant_install_manual kind name destination)
    install(FILES ${PROJECT_BINARY_DIR}/app/footplant.${kind} DESTINATION ${destination} RENAME ${name})
endfunction()

if(FOOTPLANT_BUILD_APP)
    install(TARGETS footplant_app)
    if(UNIX AND NOT CMAKE_CROSSCOMPILING)
        footplant_install_manual(man footplant.1 ${CMAKE_INSTALL_MANDIR}/man1)
        footplant_install_manual(bash footplant ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
        footplant_install_manual(zsh _footplant ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
        footplant_install_manual(fish footplant.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
    endif()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The footplant project")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds the foot contacts of BVH, FBX and glTF clips, plants the feet, and\nchanges nothing else in the file. With the C++ library and its headers.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Needed only to build against the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libassimp-dev, libeigen3-dev, libminizip-dev, libpugixml-dev, zlib1g-dev")
include(CPack)
