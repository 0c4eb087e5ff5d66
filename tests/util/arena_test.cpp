#include "util/arena.h"

#include <gtest/gtest.h>

#include <cstring>
#include <memory>

namespace lp {
namespace {

TEST(Arena, AlignsAndKeepsEveryAllocationApart) {
  Arena arena;
  std::vector<std::span<uint8_t>> blocks;
  for (size_t size = 1; size < 300'000; size = size * 3 + 1) {
    auto* data = static_cast<uint8_t*>(arena.allocate(size, 64));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(data) % 64, 0u);
    std::memset(data, static_cast<int>(blocks.size()), size);
    blocks.emplace_back(data, size);
  }
  for (size_t i = 0; i < blocks.size(); ++i) {
    EXPECT_EQ(blocks[i].front(), i);
    EXPECT_EQ(blocks[i].back(), i);
  }
}

TEST(Arena, ResetDestroysObjectsAndReusesMemory) {
  Arena arena;
  const auto shared = std::make_shared<int>();
  const void* first = arena.make<std::shared_ptr<int>>(shared);
  EXPECT_EQ(shared.use_count(), 2);
  arena.reset();
  EXPECT_EQ(shared.use_count(), 1);
  EXPECT_EQ(arena.make<std::shared_ptr<int>>(), first);
}

}  // namespace
}  // namespace lp
