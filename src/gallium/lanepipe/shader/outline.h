#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gallium/tgsi/shader.h"
#include "util/function_ref.h"

namespace lp::driver {

/// One component of a temporary or an output.
using Cell = uint32_t;

/// The instructions from `begin` up to but not including `end`.
struct InstructionRange {
  uint32_t begin = 0;
  uint32_t end = 0;
};

/// How a shader's regions nest, and which of them pass values on.
class Outline {
 public:
  explicit Outline(const tgsi::Shader& shader);

  const tgsi::Shader& shader() const { return shader_; }
  std::span<const tgsi::Instruction> instructions(InstructionRange range) const {
    return std::span(shader_.instructions).subspan(range.begin, range.end - range.begin);
  }

  // These take the position of an IF or LOOP.
  /// What runs when the condition holds, or the loop's body.
  InstructionRange body(uint32_t opener) const { return {opener + 1, partners_[opener]}; }
  InstructionRange otherwise(uint32_t opener) const;
  /// The position of the ENDIF or ENDLOOP.
  uint32_t closer(uint32_t opener) const { return otherwise(opener).end; }
  InstructionRange interior(uint32_t opener) const { return {opener + 1, closer(opener)}; }

  size_t cell_count() const { return home_depths_.size(); }
  Cell cell(tgsi::File file, uint32_t index, unsigned component) const {
    return 4 * (index + (file == tgsi::File::output ? shader_.temp_count : 0)) + component;
  }
  /// Visits the cells that an operand may touch.
  void for_each_cell(const tgsi::Register& reg, tgsi::ComponentMask components, FunctionRef<void(Cell)> visit) const;

  /// Whether a value written to `cell` in a region at `depth` may be read after it, or in its next iteration.
  /// The whole shader is at depth 0.
  bool outlives(Cell cell, unsigned depth) const { return home_depths_[cell] < depth; }

  /// Whether just one operand in the whole shader reads a cell.
  bool is_read_once(Cell cell) const { return reads_[cell] == 1; }

  /// A guess at whether an operand differs between lanes, for choosing between ways that give the same result.
  bool varies(const tgsi::Register& reg) const;

 private:
  void match_regions();
  void find_homes();
  void follow_inputs();

  const tgsi::Shader& shader_;
  std::vector<uint32_t> partners_;  ///< For IF, ELSE and LOOP: the next ELSE, ENDIF or ENDLOOP of the same region.
  /// The least depth, over a cell's reads, of the region in which it is certain to have been written before.
  std::vector<uint32_t> home_depths_;
  std::vector<uint32_t> reads_;  ///< For each cell.
  std::vector<bool> varying_temps_;
};

}  // namespace lp::driver
