// What host-counting keeps in its file, for each of its threads or ranks.
#pragma once

enum { CountingWorkers = 3 };

struct Counts {
    volatile long pid; ///< Set by each process after its first step.
    volatile long steps; ///< The calls of stepN that have been entered.
    volatile long exchanges; ///< The calls of MPI_Sendrecv_replace that have returned.
};
