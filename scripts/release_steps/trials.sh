# shellcheck shell=bash disable=SC2154
# How `scripts/release --test` tries each package. All are unpacked afresh, outside the checkout.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# usage: use_package VENV [ARGUMENT...]
use_package() {
    (cd "$1" && bin/python "$root/tests/release/use_package.py" "$root/data" "${@:2}")
}

# The wheels, and then what pip builds from the last commit against the system's libraries.
try_wheel() {
    local python venv=$scratch/venv
    for python in $(wheel_pythons); do
        "$python" -m venv --clear "$venv"
        "$venv/bin/pip" install --quiet numpy
        "$venv/bin/pip" install --quiet --no-index --find-links "$dist" footplant
        use_package "$venv" --self-contained
    done
    install_packages git
    /usr/bin/python3 -m venv --clear "$venv"
    CMAKE_BUILD_PARALLEL_LEVEL=$cores "$venv/bin/pip" install --quiet --no-cache-dir "git+file://$root"
    use_package "$venv"
}

try_linux() {
    local bare=$work/bare-root name=footplant-$version-linux-x86_64 mirror
    install_packages debootstrap
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | head -n 1)
    [[ -x $bare/usr/bin/apt-get ]] || as_root debootstrap --variant=minbase bookworm "$bare" "$mirror" >/dev/null
    as_root rm -rf "${bare:?}/$name"
    as_root tar -xzf "$dist/$name.tar.gz" -C "$bare"
    as_root chroot "$bare" sh -ec "cd /$name; ./footplant clean data/samples -o out --preview; ./footplant check out"
    install_for test
    tar -xzf "$dist/$name.tar.gz" -C "$scratch"
    (cd "$root" && FOOTPLANT=$scratch/$name/footplant run_python -m pytest -q tests/integrations/test_blender.py)
}

try_windows() {
    local name=footplant-$version-windows-x64
    install_packages unzip wine wine64
    install_for test
    configure "$root/build" "${test_options[@]}"
    build "$root/build" footplant_app
    build "$root/build" pose_gap
    resolve_corpus
    unzip -q "$dist/$name.zip" -d "$scratch"
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX" "$scratch/bin"
    # Kept running, since each start of the server takes seconds.
    wineserver --persistent=60 || true
    wine wineboot >/dev/null 2>&1
    printf '#!/bin/sh\nLC_ALL=C.UTF-8 exec wine "%s" "$@"\n' "$scratch/$name/footplant.exe" >"$scratch/bin/footplant"
    chmod +x "$scratch/bin/footplant"
    (cd "$root" && FOOTPLANT=$scratch/bin/footplant FOOTPLANT_EXE=$scratch/$name/footplant.exe \
        run_python -m pytest -q -n "$cores" -m "not posix" tests/app tests/release)
}

try_deb() {
    dpkg-deb --extract "$dist/footplant_${version}"_*.deb "$scratch/deb"
    "$scratch/deb/usr/bin/footplant" clean "$root/data/samples" -o "$scratch/cleaned" --quiet
}

try_unity() {
    tar -xzf "$dist/com.footplant.events-$version.tgz" -C "$scratch"
    grep --quiet "\"version\": \"$version\"" "$scratch/package/package.json"
}
