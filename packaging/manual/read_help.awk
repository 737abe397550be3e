# Reads `warpline --help`, and after each line "@command NAME" that command's help. The writers beside it print:
#
#   command[c], summary[c], usage[c], footer[c]       c from 0, the program itself, to commands
#   heading[c, e], names[c, e], value[c, e], text[c, e]   e from 1 to entries[c]: options and positional arguments

BEGIN { commands = 0; descriptionColumn = 31 }

/^@command / { command[++commands] = $2; block = ""; next }
{ c = commands }
summary[c] == "" { summary[c] = $0; next }
usage[c] == "" && /^(Usage: )?warpline / { sub(/^Usage: /, ""); usage[c] = $0; next }

# A block is a heading and indented lines. Only the first of those tells a list of options from the footer.
block == "" && footer[c] == "" && /^[^ ].*:$/ { block = "unknown"; title = substr($0, 1, length($0) - 1); next }
block == "unknown" {
    block = title == "Commands" ? "commands" : /^ +-/ || tolower(title) == "positionals" ? "entries" : ""
    if (block == "")
        footer[c] = title ":\n"
}
block != "" && /^ *$/ { block = ""; next }
block == "entries" { readEntry($0); next }
block == "" && (footer[c] != "" || NF) { footer[c] = footer[c] $0 "\n" }

function readEntry(line,    e, words) {
    e = entries[c]
    if (line ~ /^                    /) {
        sub(/^ +/, "", line)
        text[c, e] = (crowded ? "" : text[c, e] " ") line
        crowded = 0
        return
    }
    e = ++entries[c]
    heading[c, e] = title
    text[c, e] = substr(line, descriptionColumn)
    # Names that reach the description's column push it to the next line.
    crowded = substr(line, descriptionColumn - 2, 2) != "  "
    if (substr(line, descriptionColumn - 1, 1) == " ")
        line = substr(line, 1, descriptionColumn - 1)
    gsub(/, +-/, ",-", line)
    split(line, words, " ")
    names[c, e] = words[1]
    value[c, e] = words[2] ~ /^(REQUIRED|Excludes:|Needs:|\.\.\.|\(Env.*)$/ ? "" : words[2]
    sub(/:.*/, "", value[c, e])
}

function isOption(c, e) { return names[c, e] ~ /^-/ }

# The words that an option takes, if the help has them: as a|b|c, or "below", in the footer.
function choices(c, e,    list, lines, count, i, words, hasColumns) {
    if (value[c, e] ~ /\|/) {
        list = value[c, e]
        gsub(/\|/, " ", list)
    } else if (text[c, e] ~ /^One of the [a-z]+ below/) {
        count = split(footer[c], lines, "\n")
        for (i = 1; i <= count; ++i) {
            if (lines[i] !~ /^ /)
                hasColumns = lines[i] ~ /columns/
            else if (split(lines[i], words, " "))
                list = list " " (hasColumns ? words[1] : lines[i])
        }
        sub(/^ +/, "", list)
    }
    return list
}

function takesPath(c, e) { return value[c, e] ~ /^(FILE|DIR|OUT)$/ }
