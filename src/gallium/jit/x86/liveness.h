#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gallium/jit/x86/machine.h"

namespace lp::jit::x86 {

/// An index into Selected::code.
using Position = uint32_t;

/// Tells when a virtual register is next needed, for a walk through the code in order. Structured control flow lets it
/// answer from the list of uses alone, with no sets for each block.
class Liveness {
 public:
  static constexpr uint64_t never = ~uint64_t{0};

  /// Encloses every position at which the register is written or live.
  struct Interval {
    Position first = ~0u;
    Position last = 0;
  };
  /// What the common paths through a loop ask of the registers.
  struct Demand {
    std::array<int, all_banks.size()> pressure{};  ///< The most values of its own that are live at once.
    std::vector<Reg> outer_values;                 ///< Those that it uses, the busiest first.
  };

  explicit Liveness(const Selected& selected);

  /// Must visit every position in turn. An opener lies in its region, and end_if and end_loop lie outside.
  void advance(Position position);
  /// When the value is next read after this position: later for uses in rare arms and beyond the end of a loop.
  uint64_t next_use(Reg value);
  /// Of the loop that begins at this position.
  Demand demand();

  Interval interval(Reg value) const { return values_[value].interval; }
  /// How many rare arms lie around a position.
  unsigned rarity(Position position) const { return rarities_[position]; }
  Position definition(Reg value) const { return values_[value].definition; }

 private:
  struct Value {
    Position definition = 0;
    Interval interval;
    uint32_t first_use = 0;  ///< These three index `uses_`.
    uint32_t cursor = 0;
    uint32_t end_of_uses = 0;
    uint32_t weight = 0;
  };
  struct Scope {
    Position begin;
    Position end;     ///< Of the arm or loop.
    Position resume;  ///< Where control goes on after it.
    bool is_loop;
  };

  void match_regions();
  void list_uses();
  uint64_t weigh(const Position* use, const Position* end) const;

  const std::vector<MachineInstr>& code_;
  const std::vector<Bank>& banks_;
  std::vector<Value> values_;
  std::vector<Position> uses_;
  std::vector<Position> closers_;  ///< For each opener.
  std::vector<uint16_t> rarities_;
  std::vector<Scope> scopes_;
  Position now_ = 0;
};

}  // namespace lp::jit::x86
