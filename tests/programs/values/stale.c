// The host changes an array between two regions. With "forget" it does not tell the device, which only a GPU notices.
// With "plant" it computes something else. The tests know the line of the second region.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv)
{
    const char* change = argc > 1 ? argv[1] : "";
    double* field = calloc(1000, sizeof(double));
    double* flux = calloc(1000, sizeof(double));
#pragma acc enter data copyin(field[:1000], flux[:1000])
    for (int step = 0; step < 3; ++step) {
#pragma acc parallel loop present(field[:1000])
        for (int i = 0; i < 1000; ++i)
            field[i] += i;
#pragma acc update host(field[:1000])
        field[500] = step == 1 && strcmp(change, "plant") == 0 ? -2 : -1;
#pragma acc update device(field[:1000]) if (step != 1 || strcmp(change, "forget") != 0)
#pragma acc parallel loop present(field[:1000], flux[:1000]) async // line 20
        for (int i = 0; i < 1000; ++i)
            flux[i] = 2 * field[i];
#pragma acc wait
    }
#pragma acc exit data copyout(flux[:1000]) delete (field[:1000])
    printf("%g\n", flux[999]);
    free(field);
    free(flux);
    return 0;
}
