#include "gallium/jit/x86/slots.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "util/bits.h"

namespace lp::jit::x86 {
namespace {

/// Slots of one size, handed out in the order in which their values begin.
class Row {
 public:
  uint32_t take(Liveness::Interval interval) {
    uint32_t index = by_end_.size();
    if (!by_end_.empty() && by_end_.top().first < interval.first) {
      index = by_end_.top().second;
      by_end_.pop();
    }
    by_end_.emplace(interval.last, index);
    return index;
  }
  uint32_t size() const { return by_end_.size(); }

 private:
  using Use = std::pair<Position, uint32_t>;
  std::priority_queue<Use, std::vector<Use>, std::greater<>> by_end_;
};

}  // namespace

uint32_t assign_slots(std::vector<Block>& blocks, const Selected& selected, const Liveness& liveness,
                      const Registers& registers) {
  std::vector<Address*> references;
  for (Block& block : blocks) {
    std::erase_if(block.code, [&](const MachineInstr& instr) {
      return instr.op == Mnemonic::copy && !registers.is_stored_when_made(instr.address.offset);
    });
    for (MachineInstr& instr : block.code) {
      if (instr.op == Mnemonic::copy) instr.op = Mnemonic::save;
      if (instr.address.space == Address::Space::slot) references.push_back(&instr.address);
    }
  }

  // The resolver's spare slots have no interval, and are never shared.
  const auto interval = [&](Reg value) {
    const Liveness::Interval own = liveness.interval(value);
    return own.first <= own.last ? own : Liveness::Interval{0, ~0u};
  };
  std::vector<uint32_t> numbers(selected.banks.size());
  std::vector<Reg> values;
  for (const Address* reference : references) {
    if (!std::exchange(numbers[reference->offset], 1)) values.push_back(reference->offset);
  }
  std::ranges::sort(values, {}, [&](Reg value) { return std::pair(interval(value).first, value); });
  Row small;
  Row large;
  const auto is_large = [&](Reg value) { return selected.banks[value] == Bank::vector; };
  for (const Reg value : values) numbers[value] = (is_large(value) ? large : small).take(interval(value)) + 1;

  constexpr uint32_t small_size = 8;
  const uint32_t large_size = vector_bytes(selected.isa);
  const uint32_t small_bytes = align_up(small.size() * small_size, 64);
  for (Address* reference : references) {
    const Reg value = reference->offset;
    const uint32_t depth = is_large(value) ? small_bytes + numbers[value] * large_size : numbers[value] * small_size;
    *reference = {.space = Address::Space::frame, .offset = -static_cast<int32_t>(depth)};
  }
  return align_up(small_bytes + large.size() * large_size, 64);
}

}  // namespace lp::jit::x86
