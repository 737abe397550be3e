// OpenACC arrays behind a structure, and inside nested data regions. The argument goes into element 70 of both.
#include <stdlib.h>

struct Mesh {
    int count;
    double* cells;
};

int main(int argc, char** argv)
{
    const double value = argc > 1 ? strtod(argv[1], NULL) : 0;
    struct Mesh mesh = {100, calloc(100, sizeof(double))};
#pragma acc enter data copyin(mesh)
#pragma acc enter data copyin(mesh.cells[:100])
#pragma acc parallel loop present(mesh)
    for (int i = 0; i < 100; ++i)
        mesh.cells[i] = i == 70 ? value : 0;
#pragma acc exit data delete (mesh.cells[:100])
#pragma acc exit data delete (mesh)

    double* cells = mesh.cells;
#pragma acc data copy(cells[:100])
#pragma acc data present(cells[:10])
#pragma acc parallel loop
    for (int i = 0; i < 100; ++i)
        cells[i] = i == 70 ? value : 0;
    free(cells);
    return 0;
}
