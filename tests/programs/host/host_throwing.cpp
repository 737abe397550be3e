// Ten exceptions pass through two instrumented functions each.
namespace solver {

int fail(int step)
{
    throw step;
}

int advance(int step)
{
    return fail(step) + 1;
}

} // namespace solver

int main()
{
    int caught = 0;
    for (int step = 0; step < 10; ++step) {
        try {
            solver::advance(step);
        } catch (int) {
            ++caught;
        }
    }
    return caught != 10;
}
