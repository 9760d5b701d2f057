include(CMakeFindDependencyMacro)
find_dependency(assimp)
find_dependency(Eigen3 3.4 NO_MODULE)
find_dependency(Threads)
find_dependency(ZLIB)

include(${CMAKE_CURRENT_LIST_DIR}/footplant-targets.cmake)
