# Prints the completion for bash. It needs nothing of the bash-completion package. See read_help.awk.

function printCommand(c,    e, list, options) {
    print "    " (c ? command[c] : "*") ")\n        case $previous in"
    for (e = 1; e <= entries[c]; ++e) {
        if (!isOption(c, e))
            continue
        options = options "," names[c, e]
        list = names[c, e]
        gsub(/,/, " | ", list)
        if (takesPath(c, e))
            print "        " list ") return ;;"
        else if (value[c, e] != "")
            print "        " list ") words='" choices(c, e) "' ;;"
    }
    gsub(/,/, " ", options)
    print "        *) options='" substr(options, 2) "' ;;\n        esac\n        ;;"
}

END {
    for (c = 1; c <= commands; ++c)
        all = all (c > 1 ? " " : "") command[c]
    print "# Completion of " version " for bash, generated from its --help. An empty reply means file names."
    print "_warpline() {"
    print "    local current=$2 previous=$3 words= options= i"
    print "    COMPREPLY=()"
    print "    for ((i = 2; i < COMP_CWORD; ++i)); do"
    print "        [[ ${COMP_WORDS[i]} == -- ]] || continue"
    print "        ((i + 1 < COMP_CWORD)) || compopt -o filenames 2>/dev/null"
    print "        ((i + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- \"$current\")"
    print "        return 0"
    print "    done"
    print "    # Bash splits --option=value at the sign."
    print "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}"
    print "    case ${COMP_WORDS[1]} in"
    for (c = 1; c <= commands; ++c)
        printCommand(c)
    printCommand(0)
    print "    esac"
    print "    if [[ -z $options || $current == -* ]]; then"
    print "        compopt +o default 2>/dev/null"
    print "        mapfile -t COMPREPLY < <(compgen -W \"$options $words\" -- \"$current\")"
    print "    elif ((COMP_CWORD == 1)); then"
    print "        compopt -o filenames 2>/dev/null"
    print "        mapfile -t COMPREPLY < <(compgen -W '" all "' -- \"$current\"; compgen -f -- \"$current\")"
    print "    fi"
    print "}"
    print "complete -o default -F _warpline warpline"
}
