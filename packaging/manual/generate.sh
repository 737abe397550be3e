#!/bin/sh
# generate.sh WARPLINE SHARE: writes the man page and the completions below SHARE, from what WARPLINE's --help says.
set -eu
warpline=$1
share=$2
here=$(dirname "$0")

help=$("$warpline" --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'); do
    help=$(printf '%s\n@command %s\n' "$help" "$command" && "$warpline" "$command" --help)
done
version=$("$warpline" --version)

write() {
    mkdir -p "$(dirname "$share/$2")"
    printf '%s\n' "$help" | awk -v version="$version" -f "$here/read_help.awk" -f "$here/$1" >"$share/$2"
}
write man.awk man/man1/warpline.1
write bash.awk bash-completion/completions/warpline
write zsh.awk zsh/site-functions/_warpline
