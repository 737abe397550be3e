// A runtime whose teams have one thread, with the number 100 inside a team and -1 outside.
static int number = -1;

int omp_get_thread_num(void)
{
    return number;
}

void GOMP_barrier(void) { }

void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags)
{
    (void)threads, (void)flags;
    number = 100;
    body(data);
    number = -1;
}
