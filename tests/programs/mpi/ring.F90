! Each of two ranks sends the other two messages of 16 bytes, and adds up one integer in place.
program ring
#if defined(F08)
    use mpi_f08
    implicit none
    type(MPI_Request) :: requests(2)
    type(MPI_Comm) :: copy
#elif defined(USE_MPI)
    use mpi
    implicit none
    integer :: requests(2), copy
#else
    implicit none
    include 'mpif.h'
    integer :: requests(2), copy
#endif
    integer :: rank, total, error
    integer :: sent(4), received(4)

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
    sent = rank
    call MPI_Sendrecv(sent, 4, MPI_INTEGER, 1 - rank, 1, received, 4, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Irecv(received, 4, MPI_INTEGER, 1 - rank, 2, copy, requests(1), error)
    call MPI_Isend(sent, 4, MPI_INTEGER, 1 - rank, 2, copy, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
    total = received(1) + 1
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    call MPI_Barrier(copy, error)
    call MPI_Finalize(error)
    if (total /= 3) stop 1
end program
