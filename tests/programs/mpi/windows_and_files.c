// Each of two ranks makes two puts, a get and three atomic operations, writes 16 bytes thrice, and reads the last 8
// bytes of the file while asking for 16.
#include <mpi.h>

static void oneSided(int other)
{
    int* memory;
    int values[4] = {0};
    int results[4];
    MPI_Win window;
    MPI_Request request;
    MPI_Win_allocate(64, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(values, 2, MPI_INT, other, 0, 2, MPI_INT, window);
    MPI_Get(results, 3, MPI_INT, other, 2, 3, MPI_INT, window);
    MPI_Accumulate(values, 1, MPI_INT, other, 5, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Win_lock(MPI_LOCK_SHARED, other, 0, window);
    MPI_Rput(values, 2, MPI_INT, other, 6, 2, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Fetch_and_op(values, results, MPI_INT, other, 8, MPI_SUM, window);
    MPI_Rget_accumulate(values, 1, MPI_INT, results + 1, 1, MPI_INT, other, 9, 1, MPI_INT, MPI_SUM, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock(other, window);
    MPI_Win_free(&window);
}

static void files(int rank)
{
    char bytes[16] = {0};
    MPI_File file;
    MPI_Request request;
    MPI_File_open(MPI_COMM_WORLD, "data.bin", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_write_at_all(file, rank * 16, bytes, 16, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_iwrite_at(file, 32 + rank * 16, bytes, 16, MPI_BYTE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_at_all_begin(file, 64 + rank * 16, bytes, 16, MPI_BYTE);
    MPI_File_write_at_all_end(file, bytes, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_read_at(file, 88, bytes, 16, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

int main(int argc, char** argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    oneSided(1 - rank);
    files(rank);
    return MPI_Finalize();
}
