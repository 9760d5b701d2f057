# shellcheck shell=bash disable=SC2154
# How each package of a release is made.

static_program=(-DCMAKE_EXE_LINKER_FLAGS="-static -s" -DZLIB_USE_STATIC_LIBS=ON)
linux_runtime=(libc6 libstdc++6)

# This system's Python, and then the oldest at hand that has nanobind's stable ABI, which serves all later ones.
wheel_pythons() {
    local python
    echo /usr/bin/python3
    for python in ${FOOTPLANT_STABLE_PYTHON:-} python3.1{2..9} "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.1[2-9]*/bin/python3; do
        "$python" -c 'import venv' 2>/dev/null && echo "$python" && return
    done
    echo "No Python 3.12 or later was found, so there is no wheel for those; name one in FOOTPLANT_STABLE_PYTHON" >&2
}

# The wheel's build also makes the program for Linux, in $work/linux/footplant.
make_wheel() {
    local python options plain=$work/linux/wheels
    build_libraries linux
    install_python_packages scripts/release_steps/requirements.txt build-release/venv
    system_options linux
    print_licences "${linux_runtime[@]}" >"$work/linux/LICENSES.txt"
    options+=("${static_program[@]}" "-DCMAKE_MODULE_LINKER_FLAGS=-static-libstdc++ -static-libgcc"
        "-DFOOTPLANT_LICENSES=$work/linux/LICENSES.txt")
    rm -rf "$plain" "$dist"/*.whl
    for python in $(wheel_pythons); do
        echo "Building the wheel for $("$python" --version)"
        "$python" -m venv --clear "$work/linux/builder"
        SKBUILD_BUILD_DIR=$work/linux/footplant SKBUILD_CMAKE_ARGS=$(IFS=';' && echo "${options[*]}") \
            "$work/linux/builder/bin/pip" wheel --quiet --no-deps --wheel-dir "$plain" "$root"
    done
    PATH=$work/venv/bin:$PATH auditwheel repair --wheel-dir "$dist" "$plain"/*.whl 2>"$work/linux/auditwheel.log" ||
        { cat "$work/linux/auditwheel.log" && return 1; }
    has_linux_program=true
}

# usage: pack SYSTEM NAME PROGRAM
# Fills $work/NAME with what an archive holds, and makes the Blender extension for that system.
pack() {
    local folder=$work/footplant-$version-$2
    rm -rf "$folder"
    mkdir "$folder"
    cp -r "$3" "$work/$1/LICENSES.txt" "$root"/{README.md,CHANGELOG.md,LICENSE,docs} "$folder"
    (cd "$root" && git ls-files data/{samples,examples,'*.py','*.json'} ':!data/preview' integrations/{godot,unreal} |
        xargs cp --parents --target-directory "$folder")
    /usr/bin/python3 "$root/scripts/package_blender.py" "$3" "$dist/footplant-$version-blender-$2.zip" \
        "$work/$1/LICENSES.txt"
}

make_linux() {
    ${has_linux_program:-false} || make_wheel
    pack linux linux-x86_64 "$work/linux/footplant/footplant"
    tar --owner=0 --group=0 --sort=name -czf "$dist/footplant-$version-linux-x86_64.tar.gz" -C "$work" \
        "footplant-$version-linux-x86_64"
}

make_windows() {
    local options name=footplant-$version-windows-x64
    install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev
    build_libraries windows
    system_options windows
    cmake -S "$root" -B "$work/windows/footplant" "${options[@]}" "${static_program[@]}" >/dev/null
    build "$work/windows/footplant" footplant_app
    print_licences mingw-w64-common gcc-mingw-w64-base >"$work/windows/LICENSES.txt"
    pack windows windows-x64 "$work/windows/footplant/footplant.exe"
    (cd "$work" && zip --quiet --recurse-paths --filesync "$dist/$name.zip" "$name")
}

# Against Debian's own libraries, so from the usual build.
make_deb() {
    install_packages file
    configure "$root/build" -DCMAKE_BUILD_TYPE=Release
    build "$root/build" footplant_app
    cpack --config "$root/build/CPackConfig.cmake" -B "$work/deb" >/dev/null
    cp "$work/deb/footplant_${version}"_*.deb "$dist"
}

make_unity() {
    tar --owner=0 --group=0 --sort=name --transform 's/^unity/package/' -czf "$dist/com.footplant.events-$version.tgz" \
        -C "$root/integrations" unity
}
