// Kokkos kernels with known counts. It prints its result, and how often Kokkos has fenced.
#include <Kokkos_Core.hpp>

#include <cstdio>

namespace {
int fences = 0;
}

/// Takes the place of the library's own, which has nothing to wait for on a serial backend.
void Kokkos::fence()
{
    ++fences;
}

struct Unlabelled {
    void operator()(int /*index*/) const { }
};

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape)
{
    const Kokkos::ScopeGuard guard(argc, argv);
    const Kokkos::View<double*> field("field", 1000);
    const Kokkos::View<double*> copy("copy", 1000);
    double sum = 0;
    Kokkos::Profiling::pushRegion("solve");
    for (int step = 0; step < 3; ++step) {
        Kokkos::parallel_for("axpy", 1000, [=](int i) { field(i) += 2; });
        Kokkos::deep_copy(copy, field);
    }
    Kokkos::parallel_reduce(
        "norm", 1000, [=](int i, double& part) { part += copy(i); }, sum);
    Kokkos::Profiling::popRegion();
    Kokkos::parallel_for(1, Unlabelled());
    std::printf("%g %d\n", sum, fences);
    return 0;
}
