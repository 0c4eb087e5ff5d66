#include "gallium/lanepipe/resource/memory.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "gallium/lanepipe/resource/layout.h"
#include "util/bits.h"

namespace lp::driver {
namespace {

constexpr size_t alignment = 64;
constexpr size_t smallest_mapping = size_t{1} << 19;
/// Huge pages save page faults and TLB misses. Above this size, much may stay untouched, and they would waste memory.
constexpr size_t largest_dense_size = size_t{256} << 20;
constexpr size_t largest_size = size_t{1} << 40;

}  // namespace

Memory::Memory(size_t size, Filling filling) : allocated_(size + 2 * memory_slack + alignment) {
  if (size > largest_size) throw std::bad_alloc();
  allocation_ = is_mapped() ? mmap(nullptr, allocated_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                            : std::calloc(allocated_, 1);
  if (!allocation_ || allocation_ == MAP_FAILED) throw std::bad_alloc();
  if (is_mapped() && filling == Filling::dense && size <= largest_dense_size)
    madvise(allocation_, allocated_, MADV_HUGEPAGE);
  data_ = reinterpret_cast<std::byte*>(align_up(reinterpret_cast<uintptr_t>(allocation_) + memory_slack, alignment));
}

Memory::~Memory() {
  if (is_mapped()) {
    munmap(allocation_, allocated_);
  } else {
    std::free(allocation_);
  }
}

bool Memory::is_mapped() const { return allocated_ >= smallest_mapping; }

}  // namespace lp::driver
