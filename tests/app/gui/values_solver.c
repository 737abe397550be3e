/* Smooths a field for 20 steps. With an argument, one element goes wrong in step 7, and the end has a NaN and lacks a
   check. */
#include <warpline/check.h>

#include <math.h>
#include <unistd.h>

enum { Count = 1000 };

int main(int argc, char** argv)
{
    static double field[Count];
    const int faulty = argc > 1 && argv[1][0] != '\0';
    for (int i = 0; i < Count; ++i)
        field[i] = 1 + i % 17;
    for (int step = 1; step <= 20; ++step) {
        double sum = 0;
        for (int i = 1; i + 1 < Count; ++i)
            sum += field[i] = (field[i - 1] + field[i] + field[i + 1]) / 3;
        if (faulty && step == 7)
            field[420] += 1e-6;
        if (faulty && step == 19)
            sum = NAN;
        usleep(1000);
        warpline_check("<b>field", field, WARPLINE_DOUBLE, Count);
        if (!faulty || step < 20)
            warpline_check("sum", &sum, WARPLINE_DOUBLE, 1);
    }
    return 0;
}
