# The CMakeLists.txt for Debian's source of minizip, which has none.
cmake_minimum_required(VERSION 3.22)
project(minizip C)
find_package(ZLIB REQUIRED)
add_library(minizip ioapi.c unzip.c zip.c)
target_link_libraries(minizip PRIVATE ZLIB::ZLIB)
install(TARGETS minizip)
install(FILES crypt.h ioapi.h unzip.h zip.h DESTINATION include/minizip)
