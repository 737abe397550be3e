// A library that brings its own runtime. It returns the sum of its threads' numbers.
int omp_get_thread_num(void);

int run(void)
{
    int sum = 0;
#pragma omp parallel num_threads(3)
    __atomic_add_fetch(&sum, omp_get_thread_num(), __ATOMIC_RELAXED);
    return sum;
}
