# shellcheck shell=bash disable=SC2154
# Builds static copies of the libraries from Debian's source packages, so that a release needs none of them installed.

source_packages=(assimp fmtlib minizip pugixml spdlog yaml-cpp)
# Of these, the installed headers are all that is needed.
header_packages=(libasio-dev libcli11-dev libeigen3-dev libstb-dev libtomlplusplus-dev libutfcpp-dev libxxhash-dev nlohmann-json3-dev)

# Into $work/sources, from the mirror that apt uses, with lists of its own so that the system's stay as they are.
fetch_sources() {
    local apt=$work/apt package
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
    [[ -f $work/sources/fetched ]] && return
    rm -rf "$apt" "$work/sources"
    mkdir -p "$apt/lists/partial" "$work/sources"
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' \
        "Release: $(. /etc/os-release && echo "$VERSION_CODENAME")" | sort -u >"$apt/sources.list"
    apt-get "${options[@]}" update
    for package in "${source_packages[@]}"; do
        (cd "$apt" && apt-get "${options[@]}" source --download-only --only-source "$package")
        dpkg-source --no-copy --extract "$apt/${package}"_*.dsc "$work/sources/$package" >/dev/null 2>&1
    done
    # Debian makes Assimp need Draco, which only meshes use.
    patch --silent --reverse -p1 -d "$work/sources/assimp" -i debian/patches/use-system-libdraco.patch
    cp "$root/scripts/release_steps/minizip.cmake" "$work/sources/minizip/CMakeLists.txt"
    touch "$work/sources/fetched"
}

# usage: system_options linux|windows
# Sets `options` to what CMake needs to build for that system against its libraries.
system_options() {
    options=(-G Ninja -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$work/$1/prefix" -DBUILD_TESTING=OFF)
    if [[ $1 == windows ]]; then
        options+=(--toolchain "$root/cmake/mingw.cmake" "-DCMAKE_FIND_ROOT_PATH=$work/$1/prefix")
    fi
}

# usage: library SYSTEM PACKAGE [CMAKE_ARGUMENT...]
library() {
    local folder=$work/$1/$2 prefix=$work/$1/prefix options
    [[ -f $folder/installed ]] && return
    echo "Building $2 for $1"
    system_options "$1"
    mkdir -p "$folder"
    {
        cmake -S "$work/sources/$2" -B "$folder" "${options[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix" \
            -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_CXX_STANDARD=17 \
            "-DCMAKE_CXX_FLAGS=-ffp-contract=off -isystem $prefix/include" "${@:3}" &&
            cmake --build "$folder" --parallel "$cores" --target install
    } >"$folder/log" 2>&1 || { tail -n 40 "$folder/log" && return 1; }
    touch "$folder/installed"
}

# usage: build_libraries linux|windows
build_libraries() {
    local prefix=$work/$1/prefix target
    fetch_sources
    mkdir -p "$prefix/include"
    # Linked one by one, since a cross-compiler must not see the rest of /usr/include.
    ln -sf /usr/include/{asio,asio.hpp,CLI,eigen3/Eigen,nlohmann,stb,toml++,utf8cpp,utf8cpp/utf8,utf8cpp/utf8.h,xxhash.h} "$prefix/include"
    for target in CLI11::CLI11 Eigen3::Eigen nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus; do
        cat >"$prefix/${target%%:*}Config.cmake" <<END
if(NOT TARGET $target)
    add_library($target INTERFACE IMPORTED)
    target_include_directories($target INTERFACE "$prefix/include")
endif()
END
        echo 'set(PACKAGE_VERSION_COMPATIBLE ON)' >"$prefix/${target%%:*}ConfigVersion.cmake"
    done
    library "$1" minizip
    library "$1" assimp -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,TESTS,ASSIMP_TOOLS,ZLIB}=OFF -DASSIMP_NO_EXPORT=ON \
        -DASSIMP_BUILD_{BVH,FBX,GLTF}_IMPORTER=ON -DASSIMP_WARNINGS_AS_ERRORS=OFF -DASSIMP_BUILD_MINIZIP=OFF \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DUNZIP_FOUND=ON "-DUNZIP_INCLUDE_DIRS=$prefix/include/minizip" \
        "-DUNZIP_LIBRARIES=$prefix/lib/libminizip.a"
    library "$1" pugixml
    library "$1" fmtlib -DFMT_{TEST,DOC}=OFF
    library "$1" spdlog -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
    library "$1" yaml-cpp -DYAML_CPP_BUILD_{TESTS,TOOLS,CONTRIB}=OFF
}

# usage: print_licences [INSTALLED_PACKAGE...]
# The licences of all that is linked in, as one text.
print_licences() {
    local package
    for package in "${source_packages[@]}"; do
        printf '\n==== %s\n\n' "$package" && cat "$work/sources/$package/debian/copyright"
    done
    for package in "${header_packages[@]}" zlib1g-dev "$@"; do
        printf '\n==== %s\n\n' "$package" && cat "/usr/share/doc/$package/copyright"
    done
}
