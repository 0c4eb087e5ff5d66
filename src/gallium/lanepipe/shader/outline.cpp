#include "gallium/lanepipe/shader/outline.h"

#include <algorithm>

#include "gallium/tgsi/scan.h"

namespace lp::driver {

using tgsi::File;
using tgsi::Op;

namespace {

constexpr uint32_t nowhere = ~0U;

/// Follows the cells that every path so far has written.
class Definitions {
 public:
  explicit Definitions(size_t cell_count) : depths_(cell_count, nowhere), regions_(1) {}

  /// The depth of the open region that wrote the cell. An unwritten cell has its zero from depth 0.
  uint32_t depth_of(Cell cell) const { return depths_[cell] == nowhere ? 0 : depths_[cell]; }

  void write(Cell cell) {
    if (depths_[cell] != nowhere) return;
    depths_[cell] = uint32_t(regions_.size() - 1);
    regions_.back().written.push_back(cell);
  }

  void follow(Op op) {
    if (op == Op::begin_if || op == Op::begin_loop) regions_.emplace_back();
    if (op == Op::begin_else) {
      std::vector<Cell> written = close().written;
      regions_.push_back({{}, std::move(written)});
    }
    if (op == Op::end_if || op == Op::end_loop) {
      std::vector<Cell> on_both_sides = std::move(regions_.back().written_by_then);
      std::erase_if(on_both_sides, [&](Cell cell) { return depths_[cell] == nowhere; });
      close();
      for (const Cell cell : on_both_sides) write(cell);
    }
  }

 private:
  struct Region {
    std::vector<Cell> written;
    std::vector<Cell> written_by_then;  ///< In an ELSE.
  };

  Region close() {
    Region region = std::move(regions_.back());
    regions_.pop_back();
    for (const Cell cell : region.written) depths_[cell] = nowhere;
    return region;
  }

  std::vector<uint32_t> depths_;
  std::vector<Region> regions_;
};

}  // namespace

Outline::Outline(const tgsi::Shader& shader)
    : shader_(shader), partners_(shader.instructions.size()), home_depths_(4 * size_t{shader.temp_count}, nowhere) {
  home_depths_.resize(home_depths_.size() + 4 * shader.outputs.size(), 0);
  match_regions();
  find_homes();
  follow_inputs();
}

InstructionRange Outline::otherwise(uint32_t opener) const {
  const uint32_t partner = partners_[opener];
  return shader_.instructions[partner].op == Op::begin_else ? body(partner) : InstructionRange{partner, partner};
}

void Outline::for_each_cell(const tgsi::Register& reg, tgsi::ComponentMask components,
                            FunctionRef<void(Cell)> visit) const {
  if (reg.file != File::temp && reg.file != File::output) return;
  const tgsi::Array registers = tgsi::reach(shader_, reg);
  for (uint32_t i = 0; i < registers.count; ++i) {
    for (const unsigned component : SetBits(components)) visit(cell(reg.file, registers.first + i, component));
  }
}

bool Outline::varies(const tgsi::Register& reg) const {
  if (reg.address && varying_temps_[reg.address.temp]) return true;
  switch (reg.file) {
    case File::temp: return varying_temps_[reg.index];
    case File::output: return true;
    case File::input: return shader_.inputs[reg.index].interpolation != tgsi::Interpolation::flat;
    case File::system_value: {
      using enum tgsi::SystemValue;
      constexpr EnumSet<tgsi::SystemValue> per_lane{vertex_id, frag_coord,  point_coord,       sample_mask,  tess_coord,
                                                    local_id,  local_index, helper_invocation, subgroup_lane};
      return per_lane.has(tgsi::SystemValue(reg.index));
    }
    default: return false;
  }
}

void Outline::follow_inputs() {
  varying_temps_.resize(shader_.temp_count);
  for (const tgsi::Instruction& instruction : shader_.instructions) {
    if (instruction.dst.reg.file != File::temp) continue;
    const bool differs = tgsi::op_info(instruction.op).shape == tgsi::Shape::atomic || instruction.op == Op::fbfetch;
    if (differs || std::ranges::any_of(instruction.src, [&](const tgsi::Src& source) { return varies(source.reg); })) {
      varying_temps_[instruction.dst.reg.index] = true;
    }
  }
}

void Outline::match_regions() {
  std::vector<uint32_t> open;
  for (uint32_t i = 0; i < shader_.instructions.size(); ++i) {
    const Op op = shader_.instructions[i].op;
    if (op == Op::begin_else || op == Op::end_if || op == Op::end_loop) {
      partners_[open.back()] = i;
      open.pop_back();
    }
    if (op == Op::begin_if || op == Op::begin_else || op == Op::begin_loop) open.push_back(i);
  }
}

void Outline::find_homes() {
  Definitions definitions(cell_count());
  reads_.resize(cell_count());
  const auto read = [&](Cell cell) {
    home_depths_[cell] = std::min(home_depths_[cell], definitions.depth_of(cell));
    ++reads_[cell];
  };
  const auto read_addresses = [&](const tgsi::Register& reg) {
    for (const tgsi::Address address : {reg.address, reg.vertex_address}) {
      if (address) read(cell(File::temp, address.temp, address.component));
    }
  };
  for (const tgsi::Instruction& instruction : shader_.instructions) {
    const tgsi::Dst& dst = instruction.dst;
    for (unsigned i = 0; i < tgsi::max_sources; ++i) {
      if (!instruction.src[i]) continue;
      read_addresses(instruction.src[i].reg);
      for_each_cell(instruction.src[i].reg, tgsi::components_read(shader_, instruction, i, dst.mask), read);
    }
    read_addresses(dst.reg);
    if (dst.reg.address) {
      for_each_cell(dst.reg, dst.mask, read);  // All elements but one keep their values.
    } else {
      for_each_cell(dst.reg, dst.mask, [&](Cell cell) { definitions.write(cell); });
    }
    definitions.follow(instruction.op);
  }
}

}  // namespace lp::driver
