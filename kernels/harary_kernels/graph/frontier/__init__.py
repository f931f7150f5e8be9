"""Load balancing for GPU kernels that advance a frontier. The CPU twins keep plain queues instead."""
