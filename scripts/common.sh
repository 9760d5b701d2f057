# shellcheck shell=bash
# What the other scripts share: the lists of packages, and how to install and build. All output goes to stderr.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)

build_packages=(cmake g++ make libasio-dev libassimp-dev libcli11-dev libeigen3-dev libfmt-dev libminizip-dev
    libpugixml-dev libspdlog-dev libtomlplusplus-dev libutfcpp-dev libxxhash-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev)
bench_packages=(assimp-testmodels catch2 git python3-dev python3-numpy python3-scipy python3-venv)
eval_packages=(python3-venv)
test_packages=("${bench_packages[@]}" blender chromium dpkg-dev file firefox-esr fonts-liberation
    libmono-system-web-extensions4.0-cil mono-mcs ninja-build parallel)
lint_packages=(clang-format clang-tidy-22 g++-mingw-w64-x86-64-posix shellcheck)
command -v npm >/dev/null || { eval_packages+=(npm) && test_packages+=(npm); }

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the given Debian packages that are missing. Where it cannot, it names them and goes on, since
# they may have been installed in some other way.
install_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        [[ -d $root/build ]] || echo "footplant needs what Debian calls: $*"
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "These packages are missing. As root, run: apt-get install ${missing[*]}"
        return
    fi
    echo "Installing with apt: ${missing[*]}"
    as_root apt-get update -qq || echo "apt-get update failed; trying with the lists at hand"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# The Autodesk SDK's converter, the glTF validator and the other tools of package.json.
install_node_packages() {
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] && return
    echo "Installing with npm, into node_modules: the tools in package.json"
    (cd "$root" && npm ci --no-audit --no-fund && chmod +x node_modules/fbx2gltf/bin/*/FBX2glTF)
} >&2 </dev/null

# usage: install_python_packages REQUIREMENTS FOLDER [VENV_ARGUMENT...]
install_python_packages() {
    cmp --silent "$root/$1" "$root/$2/requirements.txt" && return
    echo "Installing with pip, into $2: the tools in $1"
    "${PYTHON:-/usr/bin/python3}" -m venv --clear "${@:3}" "$root/$2"
    "$root/$2/bin/python" -m pip install --quiet --ignore-installed --requirement "$root/$1"
    cp "$root/$1" "$root/$2/requirements.txt"
} >&2 </dev/null

# usage: configure FOLDER [CMAKE_ARGUMENT...]
configure() {
    local folder=$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$folder" "${generator[@]}" ${CI:+-DFOOTPLANT_WERROR=ON} "$@"
} >&2 </dev/null

# usage: build FOLDER [TARGET]
build() {
    cmake --build "$1" --parallel "$cores" --target "${2:-all}"
} >&2 </dev/null

# usage: install_for build|bench|eval|test|lint
install_for() {
    case $1 in
    build) install_packages "${build_packages[@]}" ;;
    bench) install_packages "${build_packages[@]}" "${bench_packages[@]}" ;;
    eval) install_packages "${eval_packages[@]}" ;;
    test) install_packages "${build_packages[@]}" "${test_packages[@]}" ;;
    lint) install_packages "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}" ;;
    esac
    # These run on Debian's own Python, and see its NumPy and SciPy.
    [[ $1 == build || $1 == eval ]] || install_python_packages requirements.txt .venv --system-site-packages
    if [[ $1 == test || $1 == lint ]]; then
        install_python_packages tests/integrations/requirements.txt .venv/bpy
    fi
    if [[ $1 == eval || $1 == test || $1 == lint ]]; then
        install_python_packages eval/requirements.txt .venv/mujoco
        install_node_packages
    fi
}

# What a build needs for all the tests.
# shellcheck disable=SC2034
test_options=(-DBUILD_TESTING=ON -DFOOTPLANT_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$root/.venv/bin/python")

# The tests run in other folders than this one.
resolve_corpus() {
    local name
    for name in FOOTPLANT_CLIPS FOOTPLANT_REFEREE; do
        if [[ -n ${!name:-} ]]; then
            [[ -d ${!name} ]] || { echo "$name: there is no folder ${!name}" >&2 && exit 2; }
            export "$name=$(cd "${!name}" && pwd)"
        fi
    done
}

run_python() {
    "$root/.venv/bin/python" "$@"
}

run_evaluation_python() {
    PYTHONPATH=$root "$root/.venv/mujoco/bin/python" -B -P "$@"
}
