"""Rank 0 sends rank 1 five objects, which mpi4py receives through matched probes."""

from mpi4py import MPI


def main() -> None:
    world = MPI.COMM_WORLD
    for number in range(5):
        if world.rank == 0:
            world.send({"number": number}, dest=1)
        elif world.recv() != {"number": number}:
            world.Abort(1)


main()
