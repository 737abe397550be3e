# Prints the completion for zsh. See read_help.awk.

function quoted(words) {
    gsub(/'/, "'\"'\"'", words)
    return "'" words "'"
}

function printOptions(c,    e, list, count, i, description, action) {
    for (e = 1; e <= entries[c]; ++e) {
        if (!isOption(c, e))
            continue
        description = text[c, e]
        gsub(/\[/, "(", description)
        gsub(/\]/, ")", description)
        action = takesPath(c, e) ? "_files" : choices(c, e) == "" ? " " : "(" choices(c, e) ")"
        count = split(names[c, e], list, ",")
        # The help does not mark every option that may be repeated, so all stay on offer.
        for (i = 1; i <= count; ++i) {
            if (value[c, e] == "")
                print "        " quoted(list[i] "[" description "]") " \\"
            else
                print "        " quoted("*" list[i] (list[i] ~ /^--/ ? "=" : "") "[" description "]:" value[c, e] ":" action) " \\"
        }
    }
}

END {
    print "#compdef warpline\n# Completion of " version " for zsh, generated from its --help."
    print "local -i dashes=${words[(i)--]}"
    print "if ((dashes < CURRENT)); then\n    shift $dashes words\n    ((CURRENT -= dashes))\n    _normal\n    return\nfi"
    print "local -a subcommands=("
    for (c = 1; c <= commands; ++c)
        print "    " quoted(command[c] ":" summary[c])
    print ")\ncase $CURRENT:$words[2] in"
    for (c = 1; c <= commands; ++c) {
        print "<3->:" command[c] ")\n    shift words\n    ((--CURRENT))\n    _arguments \\"
        printOptions(c)
        print "        '*:file:_files'\n    ;;"
    }
    print "*)\n    ((CURRENT > 2)) || _describe command subcommands\n    _arguments \\"
    printOptions(0)
    print "        '*:trace:_files'\n    ;;\nesac"
}
