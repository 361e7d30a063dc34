// Hopper's barriers, copy engine and warpgroup matrix instruction, one thin function each. Addresses are of shared
// memory.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include "common.cuh"

namespace house {

// The operands as the loads see them. An fp8 matrix counts as one of 16-bit pairs, so its boxes and stages have the
// same bytes, and twice the depth.
struct Matrices {
  const std::uint16_t *a, *b;
  std::uint16_t* c;
  Shape shape;
};

template <class T>
Matrices matrices_of(const void* a, const void* b, void* c, Shape shape) {
  if constexpr (is_fp8<T>) shape.k /= 2;
  return {static_cast<const std::uint16_t*>(a), static_cast<const std::uint16_t*>(b),
          static_cast<std::uint16_t*>(c), shape};
}

// Planes of 16-bit numbers, `pitch` apart from row to row, in boxes 64 wide.
inline CUtensorMap map_of(const void* data, int planes, int rows, int columns, std::size_t pitch, int box_rows) {
  const cuuint64_t sizes[] = {static_cast<cuuint64_t>(columns), static_cast<cuuint64_t>(rows),
                              static_cast<cuuint64_t>(planes)};
  const cuuint64_t strides[] = {2 * pitch, 2 * pitch * rows};
  const cuuint32_t box[] = {64, static_cast<cuuint32_t>(box_rows), 1};
  const cuuint32_t steps[] = {1, 1, 1};
  CUtensorMap map{};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, 3, const_cast<void*>(data), sizes, strides, box,
                         steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

}  // namespace house

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
namespace house::hopper {

// The block's dynamic shared memory, aligned as the swizzle needs.
__device__ inline unsigned shared_base() {
  extern __shared__ __align__(1024) char swizzled_memory[];
  return static_cast<unsigned>(__cvta_generic_to_shared(swizzled_memory));
}

// As a number that the compiler knows to be uniform.
__device__ inline int warp_number() { return __shfl_sync(~0U, threadIdx.x / 32, 0); }

// True in one thread of the warp, the same each time. Unlike a test of the thread's number, it tells the compiler
// that the copy engine's operands are uniform.
__device__ inline bool is_elected() {
  unsigned elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
  return elected != 0;
}

__device__ inline void init_barrier(unsigned barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

// To the copy engine and the cluster's other blocks.
__device__ inline void publish_barriers() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }
// To the copy engine and the matrix units.
__device__ inline void publish_shared_memory() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ inline void prefetch_map(const void* map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

__device__ inline void wait(unsigned barrier, unsigned phase) {
  for (unsigned passed = 0; passed == 0;) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(passed)
                 : "r"(barrier), "r"(phase)
                 : "memory");
  }
}

// Arrives, and makes the barrier wait for that many bytes of copies as well.
__device__ inline void expect_bytes(unsigned barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}

// At the barrier of that block of the cluster.
__device__ inline void arrive(unsigned barrier, unsigned block) {
  asm volatile(
      "{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [there]; "
      "}" ::"r"(barrier),
      "r"(block)
      : "memory");
}

// Tells the cluster's blocks that this warpgroup is done with a stage.
template <class Tile>
__device__ void give_back(unsigned emptied) {
  if (threadIdx.x % 128 < Tile::cluster) arrive(emptied, threadIdx.x % 128);
}

__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}
// Like __syncthreads, but warps may call them from different branches.
template <int kThreads>
__device__ void sync_block() {
  asm volatile("bar.sync 0, %0;" ::"n"(kThreads) : "memory");
}
template <int kThreads>
__device__ void arrive_without_waiting() {
  __syncwarp();
  asm volatile("bar.arrive 0, %0;" ::"n"(kThreads) : "memory");
}

// Among the block's first kGroups warpgroups.
template <int kGroups>
__device__ void sync_warpgroups() {
  asm volatile("bar.sync 1, %0;" ::"n"(128 * kGroups) : "memory");
}

// What lies outside the matrix arrives as zeros. With several blocks, the box goes to each: those whose ranks in
// the cluster are the bits of `ranks`.
template <int kBlocks>
__device__ void load_box(unsigned to, const CUtensorMap& map, int x, int y, int plane, unsigned barrier,
                         std::uint16_t ranks = (1 << kBlocks) - 1) {
  if constexpr (kBlocks == 1) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], "
        "[%5];" ::"r"(to),
        "l"(&map), "r"(x), "r"(y), "r"(plane), "r"(barrier)
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1, "
        "{%2, %3, %4}], [%5], %6;" ::"r"(to),
        "l"(&map), "r"(x), "r"(y), "r"(plane), "r"(barrier), "h"(ranks)
        : "memory");
  }
}

// For 64 columns of c. In fp8, those are rows of b.
template <class T, int kBlocks>
__device__ void load_box_of_b(unsigned to, const CUtensorMap& map, int column, int depth, int plane,
                              unsigned barrier) {
  if constexpr (is_fp8<T>) {
    load_box<kBlocks>(to, map, depth, column, plane, barrier);
  } else {
    load_box<kBlocks>(to, map, column, depth, plane, barrier);
  }
}

// The box is the first to leave L2, so that it does not push out operands that will be read again.
__device__ inline void store_box(const CUtensorMap& map, int x, int y, unsigned from) {
  asm volatile(
      "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0; "
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group.L2::cache_hint [%0, {%1, %2, %3}], [%4], policy; } "
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(x), "r"(y), "r"(0), "r"(from)
      : "memory");
}

// Until all but the last kPending stores have read their boxes.
template <int kPending>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

template <int kPending>
__device__ void wait_for_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
}

// An operand in boxes of 64 by 64, swizzled in rows of 128 bytes: 8 KiB from one box to the next, and 1 KiB from
// eight rows to the next eight.
__device__ inline std::uint64_t descriptor(unsigned address) {
  return (address & 0x3ffffU) >> 4U | 512ULL << 16U | 64ULL << 32U | 1ULL << 62U;
}

// The same for a box 32 wide, swizzled in rows of 64 bytes.
__device__ inline std::uint64_t narrow_descriptor(unsigned address) {
  return (address & 0x3ffffU) >> 4U | 256ULL << 16U | 32ULL << 32U | 2ULL << 62U;
}

#define HOUSE_4(i) "+f"(d[(i)]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define HOUSE_16(i) HOUSE_4(i), HOUSE_4((i) + 4), HOUSE_4((i) + 8), HOUSE_4((i) + 12)
#define HOUSE_32(i) HOUSE_16(i), HOUSE_16((i) + 16)
#define HOUSE_TO_16 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define HOUSE_TO_32 \
  HOUSE_TO_16       \
  ", "              \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define HOUSE_TO_64                                                                  \
  HOUSE_TO_32                                                                        \
  ", "                                                                               \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define HOUSE_TO_128                                                                             \
  HOUSE_TO_64                                                                                    \
  ", "                                                                                           \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "             \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "             \
  "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
  "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define HOUSE_PRODUCT(shape_and_types, layouts, sums, operands, adds, ...)                                 \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, " adds ", 0; wgmma.mma_async.sync.aligned." shape_and_types \
               " {" sums "}, " operands ", p, 1, 1" layouts "; }"                                          \
               : __VA_ARGS__                                                                               \
               : "l"(a), "l"(b), "r"(add))
#define HOUSE_PRODUCTS(depth_and_types, layouts)                                                                   \
  if constexpr (kSums == 16)                                                                                       \
    HOUSE_PRODUCT("m64n32" depth_and_types, layouts, HOUSE_TO_16, "%16, %17", "%18", HOUSE_16(0));                 \
  if constexpr (kSums == 32)                                                                                       \
    HOUSE_PRODUCT("m64n64" depth_and_types, layouts, HOUSE_TO_32, "%32, %33", "%34", HOUSE_32(0));                 \
  if constexpr (kSums == 36)                                                                                       \
    HOUSE_PRODUCT("m64n72" depth_and_types, layouts, HOUSE_TO_32 ", %32, %33, %34, %35", "%36, %37", "%38",        \
                  HOUSE_32(0), HOUSE_4(32));                                                                       \
  if constexpr (kSums == 64)                                                                                       \
    HOUSE_PRODUCT("m64n128" depth_and_types, layouts, HOUSE_TO_64, "%64, %65", "%66", HOUSE_32(0), HOUSE_32(32));  \
  if constexpr (kSums == 128)                                                                                      \
  HOUSE_PRODUCT("m64n256" depth_and_types, layouts, HOUSE_TO_128, "%128, %129", "%130", HOUSE_32(0), HOUSE_32(32), \
                HOUSE_32(64), HOUSE_32(96))

// Starts d = a b, or with `add` d += a b, for 64 rows, 32 bytes of depth, and 2 kSums columns. The
// layouts 0, 1 say that a is contiguous along k and b along n. In fp8 both must be contiguous along k.
template <class T, int kSums>
__device__ void product(float (&d)[kSums], std::uint64_t a, std::uint64_t b, int add) {
  if constexpr (is_fp8<T>) {
    HOUSE_PRODUCTS("k32.f32.e4m3.e4m3", "");
  } else if constexpr (std::is_same_v<T, __half>) {
    HOUSE_PRODUCTS("k16.f32.f16.f16", ", 0, 1");
  } else {
    HOUSE_PRODUCTS("k16.f32.bf16.bf16", ", 0, 1");
  }
}

// The same for 128 bytes of depth, from boxes of a and b, as one group to wait for. At step 0 the sums start from
// zero.
template <class T, int kSums>
__device__ void start_products(float (&d)[kSums], unsigned a, unsigned b, int step) {
  constexpr bool is_narrow = !is_fp8<T> && kSums == 16;
  constexpr int bytes_of_b = is_fp8<T> ? 32 : is_narrow ? 1024 : 2048;  // from one instruction to the next
  const std::uint64_t of_a = descriptor(a);
  const std::uint64_t of_b = is_narrow ? narrow_descriptor(b) : descriptor(b);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int i = 0; i < 4; ++i) product<T>(d, of_a + 32 / 16 * i, of_b + bytes_of_b / 16 * i, i > 0 || step > 0);
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// The same in 16 bits for the transpose of c, so that d has 64 columns of c and any multiple of 8 of its rows. The
// instruction's first operand is then the box of b.
template <class T, int kSums>
__device__ void start_transposed_products(float (&d)[kSums], unsigned box_of_a, unsigned box_of_b, int step) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const std::uint64_t a = descriptor(box_of_b) + 2048 / 16 * i;
    const std::uint64_t b = descriptor(box_of_a) + 32 / 16 * i;
    const int add = i > 0 || step > 0;
    if constexpr (std::is_same_v<T, __half>) {
      HOUSE_PRODUCTS("k16.f32.f16.f16", ", 1, 0");
    } else {
      HOUSE_PRODUCTS("k16.f32.bf16.bf16", ", 1, 0");
    }
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Four matrices of 8 by 8. Each lane gives the address of one row, and has a pair of neighbours in each matrix.
__device__ inline void store_matrices(unsigned row, const unsigned* pairs) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(pairs[0]),
               "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
               : "memory");
}

// Two of them, each transposed. The first 16 lanes give the addresses.
__device__ inline void store_transposed_matrices(unsigned row, unsigned first, unsigned second) {
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(row), "r"(first), "r"(second)
               : "memory");
}

__device__ inline uint4 load_vector(unsigned address) {
  uint4 vector;
  asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
               : "r"(address)
               : "memory");
  return vector;
}

// To global memory. Written in C++, the compiler cuts some of these into four stores.
__device__ inline void store_vector_if(bool wanted, void* to, uint4 vector) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p st.global.v4.b32 [%1], {%2, %3, %4, %5}; }" ::"r"(
                   static_cast<int>(wanted)),
               "l"(to), "r"(vector.x), "r"(vector.y), "r"(vector.z), "r"(vector.w)
               : "memory");
}

// Two sums as elements of c, for operands of T.
template <class T>
__device__ unsigned narrowed(const float* pair) {
  unsigned bits = 0;
  if constexpr (std::is_same_v<T, __half>) {
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(pair[0]), "f"(pair[1]));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(pair[0]), "f"(pair[1]));
  }
  return bits;
}

// Keeps the compiler from reading the sums before the wait that comes first.
template <int kSums>
__device__ void settle(float (&d)[kSums]) {
#pragma unroll
  for (float& sum : d) asm volatile("" : "+f"(sum)::"memory");
}

template <int kSums>
__device__ void add_to(float* totals, const float (&sums)[kSums]) {
#pragma unroll
  for (int i = 0; i < kSums; ++i) totals[i] += sums[i];
}

}  // namespace house::hopper
#endif
