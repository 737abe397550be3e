#include "model/trace/kernel_names.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

#include <ctime>

namespace warpline::test {

class KernelNamesTest : public QObject {
    Q_OBJECT

    static std::string kokkosKernel(std::string_view driver)
    {
        return fmt::format("void Kokkos::Impl::cuda_parallel_launch_local_memory<Kokkos::Impl::{} >(T1)", driver);
    }

    static std::string forEachKernel(std::string_view functor)
    {
        return fmt::format(
            "void cub::CUB_300001_SM_900::detail::for_each::static_kernel<cub::policy_hub_t::policy_500_t,"
            " long, thrust::detail::wrapped_function<{}, void> >(T2, T3)",
            functor);
    }

    static std::vector<std::pair<std::string, std::string>> examples()
    {
        return {
            {"void saxpy<cub::Sum>(float*)", ""},
            {forEachKernel("app::Scale<2>"), "for_each<Scale<2>>"},
            {forEachKernel("(anonymous namespace)::Square"), "for_each<Square>"},
            {forEachKernel("step(std::vector<float>&)::{lambda(float&)#2}"), "for_each<step::lambda 2>"},
            {forEachKernel("step(int)::[lambda(T1 &) (instance 2)]"), "for_each<step::lambda 2>"},
            {forEachKernel("step(int)::'lambda0'(float&)"), "for_each<step::lambda 2>"},
            {forEachKernel("__nv_dl_wrapper_t<__nv_dl_tag<void (*)(int), &(app::step(int)), 2u>, float*>"),
             "for_each<step::lambda 2>"},
            {forEachKernel("Grid::operator()(int) const::{lambda(int)#1}"), "for_each<Grid::lambda 1>"},
            {forEachKernel("thrust::cuda_cub::__fill::functor<thrust::device_ptr<float>, float>"),
             "for_each<fill, float>"},
            {"void cub::DeviceReduceKernel<cub::DeviceReducePolicy<float, int>::Policy600, (bool)1, const float *, "
             "int, thrust::plus<float>>(T2)",
             "DeviceReduceKernel<plus, float>"},
            {"void wrapped::cub::DeviceScanKernel<long*, wrapped::cub::Sum, int>(long*)",
             "DeviceScanKernel<Sum, long>"},
            {"void thrust::cuda_cub::core::_kernel_agent<thrust::cuda_cub::__reduce::ReduceAgent<double*, int, "
             "thrust::maximum<double> >, double*, int>(double*, int)",
             "ReduceAgent<maximum, double>"},
            {kokkosKernel("ParallelFor<Force, Kokkos::RangePolicy<Kokkos::Cuda, TagHalf>, Kokkos::Cuda>"),
             "ParallelFor<Force, TagHalf>"},
            {kokkosKernel("ParallelFor<Kokkos::Impl::ViewFill<Kokkos::View<double* [3], Kokkos::MemoryTraits<0u> >, "
                          "Kokkos::LayoutLeft, 2, int>, Kokkos::RangePolicy<Kokkos::IndexType<int> >, Kokkos::Cuda>"),
             "ParallelFor<ViewFill, double>"},
            {kokkosKernel("ParallelReduce<Kokkos::Impl::CombinedFunctorReducer<main::{lambda(int, double&)#3}, "
                          "Kokkos::Impl::FunctorAnalysis<main::{lambda(int, double&)#3}, double>::Reducer, void> >"),
             "ParallelReduce<main::lambda 3>"},
            {kokkosKernel("ParallelScan<Kokkos::Impl::sort(int)::{lambda(int)#1}, Kokkos::Cuda>"),
             "ParallelScan<sort::lambda 1>"},
        };
    }

private Q_SLOTS:
    void aNameKeepsWhatTellsKernelsApart()
    {
        for (const auto& [name, expected] : examples())
            COMPARE_IN(name, libraryKernelName(name), expected);
    }

    void kernelsThatWouldShareANameAreNumbered()
    {
        std::vector<Function> functions;
        for (const char* functor : {"b::F", "a::F", "b::F", "G", "H"})
            functions.push_back({.name = forEachKernel(functor), .shortName = "kept", .group = Group::Kernel});
        functions.back().group = Group::Application;
        nameLibraryKernels(functions);
        std::string names;
        for (const Function& function : functions)
            names += function.shortName + ';';
        COMPARE_TEXT(names, "for_each<F> #2;for_each<F> #1;for_each<F> #2;for_each<G>;kept;");
    }

    void damagedAndHugeNamesAreHarmless()
    {
        const std::clock_t start = std::clock(); // Processor time, which a busy machine does not stretch.
        for (const auto& [name, expected] : examples()) {
            for (std::size_t i = 0; i < name.size(); ++i) {
                libraryKernelName(name.substr(0, i));
                libraryKernelName(std::string(name).erase(i, 1));
            }
        }
        for (const char* piece : {"<", ">", "::", "cub::a<", "a, ", "[1]", " const", "{lambda(", "\xff"}) {
            std::string functor;
            while (functor.size() < 100'000)
                functor += piece;
            libraryKernelName(forEachKernel(functor));
        }
        QVERIFY(std::clock() - start < 20 * CLOCKS_PER_SEC);
    }
};

WARPLINE_SUITE(kernel_names, KernelNamesTest)

} // namespace warpline::test

#include "kernel_names_test.moc"
