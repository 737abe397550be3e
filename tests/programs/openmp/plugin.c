// A library that brings its own runtime. It returns the sum of its threads' numbers.
int omp_get_thread_num(void);

static int warmed;

/// Its team runs while the loader holds its lock.
__attribute__((constructor)) static void warmUp(void)
{
#pragma omp parallel num_threads(3)
    {
#pragma omp barrier
        __atomic_add_fetch(&warmed, 1, __ATOMIC_RELAXED);
    }
}

int run(void)
{
    int sum = 0;
#pragma omp parallel num_threads(3)
    __atomic_add_fetch(&sum, omp_get_thread_num(), __ATOMIC_RELAXED);
    return sum;
}
