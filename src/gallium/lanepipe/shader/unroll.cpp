#include "gallium/lanepipe/shader/unroll.h"

#include "gallium/tgsi/scan.h"

namespace lp::driver {

using tgsi::File;
using tgsi::Op;

namespace {

/// In units of cost_of. A loop's own overhead is small, so this only has to cover those that do little in each turn.
constexpr unsigned unroll_budget = 640;

/// Runs a loop on the values that are constant, and emits nothing.
class DryRun {
 public:
  DryRun(const Outline& outline, const Registers& registers) : outline_(outline), registers_(registers) {}

  bool ends_within_budget(uint32_t opener) {
    Outcome outcome = Outcome::went_on;
    while (outcome == Outcome::went_on || outcome == Outcome::continued) {
      outcome = ++cost_ > unroll_budget ? Outcome::gave_up : run(outline_.body(opener));
    }
    return outcome == Outcome::broke;
  }

 private:
  enum class Outcome : uint8_t { went_on, continued, broke, gave_up };

  std::optional<Word> constant(const tgsi::Register& reg, unsigned component) const {
    if (reg.address) return std::nullopt;
    if (reg.file == File::immediate) return jit::U32(outline_.shader().immediates[reg.index][component]);
    if (reg.file != File::temp || registers_.in_memory(reg)) return std::nullopt;
    const Cell cell = outline_.cell(reg.file, reg.index, component);
    if (const auto found = written_.find(cell); found != written_.end()) return found->second;
    return registers_[cell].is_constant() ? std::optional(registers_[cell]) : std::nullopt;
  }

  bool has_constant_result(const tgsi::Instruction& instruction) const {
    if (!is_arithmetic(instruction.op) || instruction.dst.reg.address) return false;
    for (unsigned i = 0; i < tgsi::max_sources && instruction.src[i]; ++i) {
      for (const unsigned component :
           SetBits(tgsi::components_read(outline_.shader(), instruction, i, instruction.dst.mask))) {
        if (!constant(instruction.src[i].reg, component)) return false;
      }
    }
    return true;
  }

  void forget(const tgsi::Instruction& instruction, unsigned times) {
    cost_ += times * cost_of(instruction);
    if (registers_.in_memory(instruction.dst.reg)) return;
    outline_.for_each_cell(instruction.dst.reg, instruction.dst.mask, [&](Cell cell) { written_[cell].reset(); });
  }

  void execute(const tgsi::Instruction& instruction) {
    if (!has_constant_result(instruction)) return forget(instruction, 1);
    const tgsi::Dst& dst = instruction.dst;
    const Words words = compute(instruction, [&](const tgsi::Register& reg, unsigned i) { return *constant(reg, i); });
    for (const unsigned i : SetBits(dst.mask)) {
      written_[outline_.cell(dst.reg.file, dst.reg.index, i)] = finish_result(dst, words[i]);
    }
  }

  /// Passes over a region whose way is not known, unless that decides the way of the loop.
  Outcome skip(uint32_t opener) {
    constexpr unsigned guessed_turns = 4;
    unsigned inner_loops = 0;
    for (const tgsi::Instruction& instruction : outline_.instructions({opener, outline_.closer(opener)})) {
      if (instruction.op == Op::begin_loop) ++inner_loops;
      if (instruction.op == Op::end_loop) --inner_loops;
      if (inner_loops == 0 && (instruction.op == Op::brk || instruction.op == Op::cont)) return Outcome::gave_up;
      forget(instruction, inner_loops == 0 ? 1 : guessed_turns);
    }
    return Outcome::went_on;
  }

  Outcome run_region(uint32_t opener) {
    const tgsi::Src& test = outline_.shader().instructions[opener].src[0];
    const std::optional<Word> condition = test ? constant(test.reg, test.swizzle[0]) : std::nullopt;
    if (!condition) return skip(opener);
    return run(*condition->mask().constant() ? outline_.body(opener) : outline_.otherwise(opener));
  }

  Outcome run(InstructionRange range) {
    for (uint32_t i = range.begin; i < range.end; ++i) {
      const tgsi::Instruction& instruction = outline_.shader().instructions[i];
      if (instruction.op == Op::brk) return Outcome::broke;
      if (instruction.op == Op::cont) return Outcome::continued;
      if (instruction.op == Op::begin_if || instruction.op == Op::begin_loop) {
        if (const Outcome outcome = run_region(i); outcome != Outcome::went_on) return outcome;
        i = outline_.closer(i);
      } else {
        execute(instruction);
      }
      if (cost_ > unroll_budget || ++steps_ > 4 * unroll_budget) return Outcome::gave_up;
    }
    return Outcome::went_on;
  }

  const Outline& outline_;
  const Registers& registers_;
  std::unordered_map<Cell, std::optional<Word>> written_;
  unsigned cost_ = 0;
  unsigned steps_ = 0;  ///< Also counts the instructions that fold away: they too take time to translate.
};

}  // namespace

bool should_unroll(const Outline& outline, const Registers& registers, uint32_t opener) {
  return DryRun(outline, registers).ends_within_budget(opener);
}

}  // namespace lp::driver
