#include "gallium/lanepipe/shader/registers.h"

#include <algorithm>
#include <bit>

#include "gallium/tgsi/scan.h"

namespace lp::driver {

using jit::I32;
using jit::U32;
using tgsi::File;

namespace {

// Past these sizes, choosing among the elements costs more than going through memory.
constexpr uint32_t max_register_array_elements = 16;
constexpr uint32_t max_register_array_cells = 48;

}  // namespace

Registers::Registers(jit::Builder& b, const Outline& outline)
    : b_(b),
      outline_(outline),
      words_(outline.cell_count()),
      memory_of_temp_(outline.shader().temp_count),
      listed_(outline.cell_count()) {
  place_arrays();
}

void Registers::place_arrays() {
  const tgsi::Shader& shader = outline_.shader();
  std::vector<tgsi::ComponentMask> written(shader.temp_count);
  for (const tgsi::Instruction& instruction : shader.instructions) {
    const tgsi::Dst& dst = instruction.dst;
    if (dst.reg.file == File::temp) written[tgsi::reach(shader, dst.reg).first] |= dst.mask;
  }
  for (const tgsi::Array& array : shader.arrays) {
    if (array.file != File::temp) continue;
    unsigned components = 0;
    for (uint32_t i = 0; i < array.count; ++i) components |= written[array.first + i];
    const uint32_t cells = array.count * uint32_t(std::popcount(components));
    if (array.count <= max_register_array_elements && cells <= max_register_array_cells) continue;

    MemoryArray& memory = memory_arrays_.emplace_back(MemoryArray{array.first});
    for (const unsigned component : SetBits(components)) memory.components[component].emplace(b_, array.count).clear();
    std::fill_n(memory_of_temp_.begin() + array.first, array.count, memory_arrays_.size());
  }
}

const Registers::MemoryArray* Registers::memory_of(const tgsi::Register& reg) const {
  if (reg.file != File::temp) return nullptr;
  const uint32_t position = memory_of_temp_[tgsi::reach(outline_.shader(), reg).first];
  return position == 0 ? nullptr : &memory_arrays_[position - 1];
}

U32 Registers::memory_index(const MemoryArray& memory, const tgsi::Register& reg) {
  return reg.address ? U32(element(reg)) : reg.index - memory.first;
}

I32 Registers::offset(tgsi::Address address) {
  return address ? read({.file = File::temp, .index = address.temp}, address.component).i() : 0;
}

I32 Registers::element(const tgsi::Register& reg) {
  const tgsi::Array& array = outline_.shader().arrays[reg.array];
  return clamp(offset(reg.address) + I32(reg.index - array.first), I32(0), I32(array.count - 1));
}

Word Registers::read(const tgsi::Register& reg, unsigned component) {
  if (const MemoryArray* memory = memory_of(reg)) {
    const std::optional<jit::ScratchArray>& words = memory->components[component];
    return words ? words->load(memory_index(*memory, reg)) : Word();
  }
  const tgsi::Array array = tgsi::reach(outline_.shader(), reg);
  return choose_element(reg.address ? element(reg) : 0, array.count,
                        [&](uint32_t i) { return words_[outline_.cell(reg.file, array.first + i, component)]; });
}

void Registers::write(const tgsi::Dst& dst, const Words& words) {
  if (const MemoryArray* memory = memory_of(dst.reg)) {
    const U32 index = memory_index(*memory, dst.reg);
    for (const unsigned component : SetBits(dst.mask)) {
      memory->components[component]->store(index, finish_result(dst, words[component]).u());
    }
    return;
  }
  const tgsi::Array array = tgsi::reach(outline_.shader(), dst.reg);
  const I32 index = dst.reg.address ? element(dst.reg) : 0;
  for (const unsigned component : SetBits(dst.mask)) {
    const Word word = finish_result(dst, words[component]);
    for (uint32_t i = 0; i < array.count; ++i) {
      const Cell cell = outline_.cell(dst.reg.file, array.first + i, component);
      set(cell, choose(index == I32(i), word, words_[cell]));
    }
  }
}

void Registers::set(Cell cell, const Word& word) {
  words_[cell] = word;
  if (variables_.contains(cell)) unflushed_.push_back(cell);
}

Registers::Region Registers::written_in(InstructionRange range) {
  Region region;
  for (const tgsi::Instruction& instruction : outline_.instructions(range)) {
    if (in_memory(instruction.dst.reg)) continue;
    outline_.for_each_cell(instruction.dst.reg, instruction.dst.mask, [&](Cell cell) {
      if (listed_[cell]) return;
      listed_[cell] = true;
      region.cells.push_back(cell);
      region.before.push_back(words_[cell]);
    });
  }
  for (const Cell cell : region.cells) listed_[cell] = false;
  return region;
}

void Registers::restore(const Region& region) {
  for (size_t i = 0; i < region.cells.size(); ++i) words_[region.cells[i]] = region.before[i];
}

void Registers::enter(Region& region, unsigned depth) {
  flush();
  for (const Cell cell : region.cells) {
    if (!outline_.outlives(cell, depth) || variables_.contains(cell)) continue;
    variables_.try_emplace(cell, b_, words_[cell].u());
    region.own_variables.push_back(cell);
  }
}

void Registers::flush() {
  std::ranges::sort(unflushed_);
  unflushed_.erase(std::unique(unflushed_.begin(), unflushed_.end()), unflushed_.end());
  for (const Cell cell : unflushed_) variables_.at(cell) = words_[cell].u();
  unflushed_.clear();
}

void Registers::reload(const Region& region) {
  restore(region);  // What was made inside the region can no longer be named.
  for (const Cell cell : region.cells) {
    if (const auto found = variables_.find(cell); found != variables_.end()) words_[cell] = found->second.get();
  }
}

void Registers::leave(const Region& region) {
  reload(region);
  for (const Cell cell : region.own_variables) variables_.erase(cell);
}

}  // namespace lp::driver
