#!/usr/bin/env bash
# bundle.sh PREFIX QT_PLUGIN_DIR NVTX_INCLUDE_DIR: copies into an installation what a bare cluster node lacks.
#
# The programs find it through their own RPATH and qt.conf, never through the environment, which a recorded program
# would inherit. The injected libraries look in lib/warpline, so the bundle is a folder further down.
set -euo pipefail
unset LD_LIBRARY_PATH LD_PRELOAD
prefix=$(readlink -f "$1")
plugins=$2
here=$(dirname "$(readlink -f "$0")")
bundle=$prefix/lib/warpline/bundled
glibc='^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util))\.so'
copied=()

copy() {
    install -D -m 644 "$1" "$2"
    copied+=("$1")
}

# Prints NAME PATH for each library that the files load, apart from glibc. PATH is "not" for a missing one.
libraries_of() {
    ldd "$@" | awk '$2 == "=>" { print $1, $3 }' | sort -u | grep -Ev "$glibc"
}

copy /usr/lib/file/magic.mgc "$prefix/share/warpline/magic.mgc"

# The servers need nothing more than `warpline` does, and the site's MPI.
programs=("$prefix/bin/warpline")
plugin_files=()
if [[ -f $prefix/bin/warpline-gui ]]; then
    programs+=("$prefix/bin/warpline-gui")
    # Without Qt's OpenGL plugins no graphics driver is ever loaded. Qt links the vendor-neutral libGLX and libEGL
    # all the same, so those come along, or no picture could be drawn on a node without them.
    for plugin in platforms/libq{xcb,offscreen}.so imageformats/libqsvg.so iconengines/libqsvgicon.so \
        platforminputcontexts/libcomposeplatforminputcontextplugin.so; do
        copy "$plugins/$plugin" "$bundle/plugins/$plugin"
        plugin_files+=("$plugins/$plugin")
    done
    printf '[Paths]\nPrefix = ../lib/warpline/bundled\nPlugins = plugins\n' >"$prefix/bin/qt.conf"

    for font in DejaVuSans{,-Bold,Mono}.ttf; do
        copy "/usr/share/fonts/truetype/dejavu/$font" "$prefix/share/warpline/fonts/$font"
    done
    install -m 644 "$here/fonts.conf" "$prefix/share/warpline/fonts"
fi

libraries=$(libraries_of "${programs[@]}" "${plugin_files[@]}")
while read -r name path; do
    [[ $path != not ]] || { echo "Cannot bundle $name: it is not installed." >&2 && exit 1; }
    copy "$path" "$bundle/$name"
done <<<"$libraries"

# Unlike RUNPATH, RPATH also holds for the libraries' own needs, and comes before the LD_LIBRARY_PATH of a loaded module.
for program in "$prefix"/bin/warpline*; do
    patchelf --remove-rpath "$program"
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib/warpline/bundled' "$program"
done
if libraries_of "${programs[@]}" | grep -vF " $prefix/" >&2; then
    echo "The libraries above would still come from outside the tarball." >&2
    exit 1
fi

printf '%s\n' "${copied[@]}" | "$here/../notices.sh" "$prefix" "$3"
