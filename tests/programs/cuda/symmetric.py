"""Host calls of NVSHMEM with known counts, through the library of NVIDIA's Python package."""

import ctypes
import importlib.util

folder = importlib.util.find_spec("nvidia.nvshmem").submodule_search_locations[0]
nvshmem = ctypes.CDLL(f"{folder}/lib/libnvshmem_host.so.3")
nvshmem.nvshmem_malloc.restype = ctypes.c_void_p

cuda = ctypes.CDLL("libcuda.so.1")
context = ctypes.c_void_p()
cuda.cuInit(0)
cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
cuda.cuCtxSetCurrent(context)

if nvshmem.nvshmemx_hostlib_init_attr(0, None) != 0:
    raise SystemExit("NVSHMEM does not start")
size = ctypes.c_size_t(4096)
source, target = (ctypes.c_void_p(nvshmem.nvshmem_malloc(size)) for _ in range(2))
for _ in range(3):
    nvshmem.nvshmem_putmem(target, source, size, 0)
nvshmem.nvshmem_barrier_all()
nvshmem.nvshmemx_hostlib_finalize()
