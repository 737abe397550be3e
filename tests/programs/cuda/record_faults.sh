#!/bin/sh
# Records faults.cu into the archive that tests/model/stored keeps. Needs a GPU, nvcc, Open MPI, and warpline on PATH.
set -eu
source=$(realpath "$(dirname "$0")/faults.cu")
archive=$(realpath "${1:?Usage: record_faults.sh OUT.tar.gz}")
cd "$(mktemp -d)"
nvcc -ccbin mpicxx -std=c++17 -O2 -arch=native -DOMPI_SKIP_MPICXX "$source" -o faults
for state in planted mended; do
    for fault in starved-gpu launch-bound pageable-copies blocking-copies tiny-copies needless-sync \
        unified-memory-thrashing; do
        warpline record --quiet -o "$fault-$state" -- ./faults "$fault" "$state"
    done
    warpline record --quiet -o "exposed-communication-$state" -- mpirun -n 2 ./faults exposed-communication "$state"
done
tar --owner=0 --group=0 --numeric-owner -cf - ./*-planted ./*-mended | gzip -9 > "$archive"
