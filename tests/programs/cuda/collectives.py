"""PyTorch's NCCL operations with known sizes. Its argument is the number of ranks, which share one GPU."""

import os
import sys

import torch
import torch.distributed as dist
import torch.multiprocessing as mp


def run(rank: int, ranks: int, meeting: str) -> None:
    # NCCL refuses two ranks on one GPU, unless they seem to be on different hosts.
    os.environ.update(NCCL_HOSTID=f"host{rank}", NCCL_SOCKET_IFNAME="lo", NCCL_IB_DISABLE="1")
    device = torch.device("cuda", 0)
    dist.init_process_group("nccl", init_method=meeting, rank=rank, world_size=ranks, device_id=device)
    values = torch.ones(1000, device=device)
    for _ in range(3):
        dist.all_reduce(values)
    dist.broadcast(torch.ones(500, dtype=torch.float16, device=device), 0)
    if ranks > 1:
        dist.send(values[:250], 1) if rank == 0 else dist.recv(values[:250], 0)
    torch.cuda.synchronize()
    dist.destroy_process_group()


if __name__ == "__main__":
    count = int(sys.argv[1])
    mp.spawn(run, args=(count, f"file://{os.getcwd()}/meeting"), nprocs=count)
