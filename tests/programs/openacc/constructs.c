// OpenACC constructs with known counts, as in constructs.f90. The tests know the line of the loop.
#include <stdio.h>

static double field[1000];

int main(void)
{
#pragma acc data copy(field)
    for (int step = 0; step < 4; ++step) {
#pragma acc parallel loop present(field) // line 10
        for (int i = 0; i < 1000; ++i)
            field[i] += 1;
        if (step % 2 == 1) {
#pragma acc update host(field)
        }
    }
    printf("%d\n", (int)field[999]);
    return 0;
}
