#!/usr/bin/env bash
# notices.sh PREFIX [NVTX_INCLUDE_DIR] < FILES: gathers the licence notices of what a package carries of others.
# Those are the libraries that are compiled in, and the Debian packages that own FILES, one path a line.
set -euo pipefail
notices=$1/share/doc/warpline/licenses
nvtx=${2:-}/nvtx3/nvToolsExt.h
packages=(libcereal-dev libcli11-dev libfmt-dev libstdc++6 libutfcpp-dev libxxhash-dev nlohmann-json3-dev)

while read -r file; do
    # dpkg knows some files of /usr/lib only as /lib.
    file=$(readlink -f "$file")
    owner=$(dpkg-query -S "$file" 2>/dev/null || dpkg-query -S "${file#/usr}" 2>/dev/null) || {
        echo "No Debian package owns $file, so its licence is unknown. Package a build with Debian's libraries." >&2
        exit 1
    }
    packages+=("${owner%%:*}")
done

mkdir -p "$notices/common-licenses"
echo "Each is unmodified. \`apt-get source NAME=VERSION\` on Debian fetches its source." >"$notices/SOURCES"
for package in $(printf '%s\n' "${packages[@]}" | sort -u); do
    install -m 644 "/usr/share/doc/$package/copyright" "$notices/$package"
    dpkg-query -W -f '${Package}: ${source:Package}=${source:Version}\n' "$package" | sort -u >>"$notices/SOURCES"
done
# Debian's notices refer to these for the full texts.
install -m 644 /usr/share/common-licenses/* "$notices/common-licenses"
[[ ! -f $nvtx ]] || sed '\|\*/|q' "$nvtx" >"$notices/nvtx"
