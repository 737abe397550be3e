from pathlib import Path

from spack.package import depends_on, license, requires, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Warpline(CMakePackage):
    """Records, shows and analyses traces of MPI and GPU programs."""

    # The source is the checkout that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    variant("gui", default=True, description="The window and `warpline render`")
    variant("mpi", default=True, description="Record MPI, and serve as several ranks")
    variant("cuda", default=False, description="Record CUDA and NVTX")
    variant("papi", default=False, description="Record the counters of host threads")

    requires("platform=linux target=x86_64:", msg="Warpline runs on Linux on x86-64")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("cereal@1.3.2:")
    depends_on("cli11@2.1:2.4 ~precompiled")
    depends_on("elfutils")
    depends_on("file")
    depends_on("fmt@9:10")
    depends_on("intel-tbb@2021:")
    depends_on("nlohmann-json@3.11:")
    depends_on("opencl-c-headers")
    depends_on("otf")
    depends_on("otf2@3:")
    depends_on("re2 +shared")
    depends_on("simdjson@3:")
    depends_on("sqlite")
    depends_on("utf8cpp@3")
    depends_on("xxhash@0.8:")
    depends_on("zlib-api")
    depends_on("zstd@1.4:")

    depends_on("qt-base@6.4: +gui +widgets", when="+gui")
    depends_on("qt-svg", when="+gui")
    depends_on("mpi", when="+mpi")
    depends_on("cuda@12:13", when="+cuda")
    depends_on("papi", when="+papi")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define_from_variant("WARPLINE_WITH_QT", "gui"),
            self.define_from_variant("WARPLINE_WITH_MPI", "mpi"),
            self.define_from_variant("WARPLINE_WITH_CUDA", "cuda"),
            self.define_from_variant("WARPLINE_WITH_PAPI", "papi"),
        ]
        if self.spec.satisfies("+mpi"):
            # The build keeps the one whose mpi.h fits, and so takes no MPI of the system's.
            for family in ("OPENMPI", "MPICH"):
                arguments.append(self.define(f"WARPLINE_MPICC_{family}", self.spec["mpi"].mpicc))
        if self.spec.satisfies("+cuda"):
            arguments.append(self.define("CUDAToolkit_ROOT", self.spec["cuda"].prefix))
        return arguments
