#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/lanepipe/shader/arithmetic.h"
#include "gallium/lanepipe/shader/outline.h"

namespace lp::driver {

/// The temporaries and outputs of a shader while it is translated.
///
/// A cell is a name for the value last written to it. It is backed by a jit::Var only inside the branches and loops
/// that pass its value on. Small arrays are cells too, which an index chooses among; large ones are scratch memory.
class Registers {
 public:
  /// The cells that a branch or loop may write.
  struct Region {
    std::vector<Cell> cells;
    std::vector<Word> before;
    std::vector<Cell> own_variables;
  };

  Registers(jit::Builder& b, const Outline& outline);

  Word read(const tgsi::Register& reg, unsigned component);
  void write(const tgsi::Dst& dst, const Words& words);
  /// What an address adds to an index.
  jit::I32 offset(tgsi::Address address);
  /// Which element of its array an indirect operand names.
  jit::I32 element(const tgsi::Register& reg);

  /// Other invocations see these, so the routine keeps them.
  bool is_control_output(const tgsi::Register& reg) const {
    return reg.file == tgsi::File::output && outline_.shader().stage == tgsi::Stage::tess_control;
  }
  bool in_memory(const tgsi::Register& reg) const { return memory_of(reg) != nullptr || is_control_output(reg); }
  /// The value of a cell. Those in memory have none.
  const Word& operator[](Cell cell) const { return words_[cell]; }
  void set(Cell cell, const Word& word);

  Region written_in(InstructionRange range);
  /// Gives the cells the values that they had when `region` was made.
  void restore(const Region& region);

  // For real branches and loops
  /// Makes the variables that a region at `depth` needs.
  void enter(Region& region, unsigned depth);
  /// Brings the variables up to date. Due before the active lanes change.
  void flush();
  /// Takes the cells' values from their variables, where paths meet.
  void reload(const Region& region);
  void leave(const Region& region);

 private:
  struct MemoryArray {
    uint32_t first;
    std::array<std::optional<jit::ScratchArray>, 4> components;  ///< Those that are ever written.
  };

  void place_arrays();
  const MemoryArray* memory_of(const tgsi::Register& reg) const;
  jit::U32 memory_index(const MemoryArray& memory, const tgsi::Register& reg);

  jit::Builder& b_;
  const Outline& outline_;
  std::vector<Word> words_;
  std::unordered_map<Cell, jit::Var<jit::U32>> variables_;
  std::vector<Cell> unflushed_;
  std::vector<MemoryArray> memory_arrays_;
  std::vector<uint32_t> memory_of_temp_;  ///< One more than the position in `memory_arrays_`, or 0.
  std::vector<bool> listed_;              ///< All false between calls.
};

}  // namespace lp::driver
