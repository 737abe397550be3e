# Prints the man page. See read_help.awk.

function roff(line) {
    gsub(/\\/, "\\e", line)
    gsub(/-/, "\\-", line)
    gsub(/'/, "\\(aq", line)
    gsub(/`/, "\\(ga", line)
    gsub(/\^/, "\\(ha", line)
    gsub(/~/, "\\(ti", line)
    return "\\&" line
}

function printEntries(c,    e, last, list) {
    for (e = 1; e <= entries[c]; ++e) {
        if (c > 0 && names[c, e] ~ /--help$/)
            continue
        if (heading[c, e] != last && tolower(heading[c, e]) !~ /^(options|positionals)$/)
            print ".PP\n" roff(heading[c, e]) ":"
        last = heading[c, e]
        list = names[c, e]
        gsub(/,/, ", ", list)
        print ".TP\n\\fB" roff(list) "\\fR" (value[c, e] == "" ? "" : " \\fI" roff(value[c, e]) "\\fR")
        print roff(text[c, e])
    }
}

# The help's columns are wider than a page, so the second goes below the first.
function printFooter(c,    lines, count, i, line, inList) {
    count = split(footer[c], lines, "\n")
    inList = 1
    for (i = 1; i <= count; ++i) {
        line = lines[i]
        if (!sub(/^ +/, "", line)) {
            if (line != "")
                print (inList ? ".PP\n" : ".br\n") roff(line)
            inList = line == ""
            continue
        }
        inList = 1
        gsub(/  or  /, " or ", line)
        if (match(line, /  +/))
            print ".TP\n\\fB" roff(substr(line, 1, RSTART - 1)) "\\fR\n" roff(substr(line, RSTART + RLENGTH))
        else
            print ".IP \"\" 0\n\\fB" roff(line) "\\fR"
    }
}

END {
    print ".TH WARPLINE 1 \"\" \"" version "\"\n.nh\n.ad l"
    print ".SH NAME\nwarpline \\- record, show and analyse traces of MPI and GPU programs\n.SH SYNOPSIS"
    for (c = 0; c <= commands; ++c)
        print roff(usage[c]) "\n.br"
    print ".SH DESCRIPTION\n" roff(summary[0])
    printEntries(0)
    printFooter(0)
    print ".SH COMMANDS"
    for (c = 1; c <= commands; ++c) {
        print ".SS warpline " command[c] "\n" roff(summary[c]) "."
        printEntries(c)
        printFooter(c)
    }
    print ".SH SEE ALSO\nThe full documentation starts at\n.I share/doc/warpline/README.md\nin the installation."
}
