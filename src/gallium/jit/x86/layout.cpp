#include <utility>
#include <vector>

#include "gallium/jit/x86/passes.h"

namespace lp::jit::x86 {
namespace {

/// A test at the top of a loop is repeated at the bottom, in place of the jump to it, if it is no longer than this.
constexpr size_t repeated_test_limit = 4;

/// Blocks are visited last to first, so a later one has already been made to skip the empty ones after it.
void skip_empty_blocks(std::vector<Block>& blocks) {
  for (BlockId id = blocks.size(); id-- > 0;) {
    for (BlockId* successor : {&blocks[id].taken, &blocks[id].next}) {
      if (*successor == no_block || *successor <= id) continue;
      const Block& target = blocks[*successor];
      if (target.code.empty() && target.taken == no_block && target.next != no_block) *successor = target.next;
    }
  }
}

void rotate_loops(std::vector<Block>& blocks) {
  for (BlockId id = 0; id < blocks.size(); ++id) {
    Block& block = blocks[id];
    if (block.taken != no_block || block.next >= id) continue;
    const Block& top = blocks[block.next];
    if (top.taken == no_block || top.code.size() > repeated_test_limit) continue;
    block.code.insert(block.code.end(), top.code.begin(), top.code.end());
    block.condition = top.condition;
    block.taken = top.taken;
    block.next = top.next;
  }
}

}  // namespace

std::vector<BlockId> lay_out(std::vector<Block>& blocks) {
  skip_empty_blocks(blocks);
  rotate_loops(blocks);
  std::vector<bool> is_target(blocks.size());
  is_target[0] = true;
  std::vector<BlockId> order;
  std::vector<BlockId> aside;
  for (BlockId id = 0; id < blocks.size(); ++id) {
    if (!is_target[id]) continue;
    (blocks[id].aside ? aside : order).push_back(id);
    for (const BlockId successor : {blocks[id].taken, blocks[id].next}) {
      if (successor != no_block) is_target[successor] = true;
    }
  }
  order.insert(order.end(), aside.begin(), aside.end());
  return order;
}

}  // namespace lp::jit::x86
