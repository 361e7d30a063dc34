// Makes PyTorch take its memory on a GPU from a pool that the referee can read. See
// opjudge_runner/returned_outputs.py.
#pragma once

#include <cstddef>
#include <span>

namespace opjudge {

// Once, before PyTorch has allocated anything. What does not fit in the pool is ordinary memory.
void make_pytorch_allocate_from(std::span<std::byte> pool);

}  // namespace opjudge
