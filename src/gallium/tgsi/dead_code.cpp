#include "gallium/tgsi/dead_code.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "gallium/tgsi/scan.h"

namespace lp::tgsi {
namespace {

/// Whether an instruction does nothing but write a temporary.
bool is_pure(const Instruction& instruction) {
  return instruction.dst.reg.file == File::temp && op_info(instruction.op).shape != Shape::atomic;
}

/// Follows needs backwards, without regard to the order of instructions. An array counts as one temporary.
class Needs {
 public:
  explicit Needs(const Shader& shader)
      : shader_(shader),
        cell_of_(shader.temp_count),
        cells_(shader.temp_count),
        previous_writer_(shader.instructions.size()) {
    std::iota(cell_of_.begin(), cell_of_.end(), 0);
    for (const Array& array : shader.arrays) {
      if (array.file == File::temp) std::fill_n(cell_of_.begin() + array.first, array.count, array.first);
    }
    for (uint32_t i = 0; i < shader.instructions.size(); ++i) {
      const Instruction& instruction = shader.instructions[i];
      if (is_pure(instruction)) {
        previous_writer_[i] = std::exchange(cells_[cell_of(instruction.dst.reg)].last_writer, i);
      } else {
        need_sources(instruction, instruction.dst.mask);
      }
    }
    while (!changed_.empty()) {
      const Cell cell = cells_[changed_.back()];
      changed_.pop_back();
      for (uint32_t i = cell.last_writer; i != no_writer; i = previous_writer_[i]) {
        const Instruction& writer = shader.instructions[i];
        if (const ComponentMask result = writer.dst.mask & cell.needed) need_sources(writer, result);
      }
    }
  }

  ComponentMask of(const Register& temp) const { return cells_[cell_of(temp)].needed; }

 private:
  static constexpr uint32_t no_writer = ~0U;
  struct Cell {
    ComponentMask needed = 0;
    uint32_t last_writer = no_writer;
  };

  uint32_t cell_of(const Register& temp) const { return cell_of_[reach(shader_, temp).first]; }

  void need(uint32_t cell, ComponentMask components) {
    if ((components & ~cells_[cell].needed) == 0) return;
    cells_[cell].needed |= components;
    changed_.push_back(cell);
  }

  void need_addresses(const Register& reg) {
    for (const Address address : {reg.address, reg.vertex_address}) {
      if (address) need(cell_of_[address.temp], ComponentMask(1U << address.component));
    }
  }

  void need_sources(const Instruction& instruction, ComponentMask result) {
    need_addresses(instruction.dst.reg);
    for (unsigned i = 0; i < max_sources; ++i) {
      const Register& reg = instruction.src[i].reg;
      need_addresses(reg);
      if (reg.file == File::temp) need(cell_of(reg), components_read(shader_, instruction, i, result));
    }
  }

  const Shader& shader_;
  std::vector<uint32_t> cell_of_;
  std::vector<Cell> cells_;
  std::vector<uint32_t> previous_writer_;
  std::vector<uint32_t> changed_;
};

}  // namespace

void remove_dead_code(Shader& shader) {
  const Needs needs(shader);
  for (Instruction& instruction : shader.instructions) {
    if (is_pure(instruction)) instruction.dst.mask &= needs.of(instruction.dst.reg);
  }
  std::erase_if(shader.instructions, [](const Instruction& instruction) { return instruction.dst.mask == 0; });
  shader.instructions.shrink_to_fit();
}

}  // namespace lp::tgsi
