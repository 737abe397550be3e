#%Module1.0
# Installed as PREFIX/share/modulefiles/warpline/VERSION. It finds PREFIX from its own place, also through a link.
# It sets no library path: the programs need none, and a recorded program would inherit it.
module-whatis "Warpline: records, shows and analyses traces of MPI and GPU programs"
proc ModulesHelp {} {
    puts stderr "Record with 'warpline record -o run -- COMMAND', then open it with 'warpline run'. See 'man warpline'."
}
conflict warpline

# Only links that are not the last part of a path are resolved.
set prefix [file dirname [file normalize $ModulesCurrentModulefile/x]]
set prefix [file normalize [file dirname $prefix]/../../..]

prepend-path PATH $prefix/bin
prepend-path CPATH $prefix/include
# While MANPATH is unset, man follows PATH.
if {[info exists env(MANPATH)]} {
    prepend-path MANPATH $prefix/share/man
}
# For bash's completion. Setting the variable would drop its default.
prepend-path XDG_DATA_DIRS $prefix/share
append-path XDG_DATA_DIRS /usr/local/share:/usr/share
