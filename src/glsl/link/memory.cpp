// Places atomic counters in their buffers, and shared variables in the memory of a work group.

#include <algorithm>
#include <tuple>

#include "glsl/link/leaves.h"
#include "glsl/link/linker.h"

namespace lp::glsl {
namespace {

struct Counter {
  const Variable* variable = nullptr;  ///< As any stage has it.
  StageSet stages;                     ///< Those that use it.

  int32_t binding() const { return variable->qualifiers.binding; }
  int32_t offset() const { return variable->qualifiers.offset; }
  int64_t end() const { return offset() + int64_t{4} * variable->type->flat_length(); }
};

bool is_counter(const Variable& variable) {
  return variable.mode == Mode::uniform && variable.type->without_arrays()->is_counter();
}

/// In order of binding and offset.
std::vector<Counter> declared_counters(const Linker& linker) {
  std::map<std::string, Counter> by_identity;
  for (const LinkedStage* stage : linker.stages) {
    for (const Variable* variable : stage->shader.globals) {
      if (!is_counter(*variable)) continue;
      Counter& counter = by_identity[identity_of(stage->shader.stage, *variable)];
      counter.variable = variable;
      if (is_used(*variable)) counter.stages.set(stage->shader.stage);
    }
  }
  std::vector<Counter> counters;
  counters.reserve(by_identity.size());
  for (const auto& [identity, counter] : by_identity) counters.push_back(counter);
  std::ranges::stable_sort(counters, {}, [](const Counter& each) { return std::tuple(each.binding(), each.offset()); });
  return counters;
}

void list_counter(Program& program, const Counter& counter) {
  std::vector<BufferBlock>& buffers = program.counter_buffers;
  const auto binding = static_cast<uint32_t>(counter.binding());
  if (buffers.empty() || buffers.back().binding != binding) {
    buffers.push_back({.binding = binding, .first_member = static_cast<uint32_t>(program.uniforms.size())});
  }
  BufferBlock& buffer = buffers.back();
  buffer.stages |= counter.stages;
  buffer.size = static_cast<uint32_t>(counter.end());
  for_each_leaf(std::string(counter.variable->name), counter.variable->type, nullptr, [&](Leaf&& leaf) {
    Uniform& uniform = program.uniforms.emplace_back(Uniform{std::move(leaf.resource)});
    uniform.stages = counter.stages;
    uniform.counter_buffer = static_cast<int32_t>(buffers.size()) - 1;
    uniform.offset = counter.offset() + 4 * static_cast<int32_t>(leaf.slot);
    uniform.array_stride = uniform.array_size > 0 ? 4 : 0;
    uniform.matrix_stride = 0;
    ++buffer.member_count;
  });
}

/// Returns how many counters the stage uses.
uint64_t place_counters(const Program& program, LinkedStage& stage) {
  uint64_t count = 0;
  std::vector<uint32_t>& used = stage.counter_buffers;
  for (Variable* variable : stage.shader.globals) {
    if (!is_counter(*variable) || !is_used(*variable)) continue;
    count += variable->type->flat_length();
    const auto binding = static_cast<uint32_t>(variable->qualifiers.binding);
    const auto buffer = static_cast<uint32_t>(
        std::ranges::find(program.counter_buffers, binding, &BufferBlock::binding) - program.counter_buffers.begin());
    const auto position = std::ranges::find(used, buffer) - used.begin();
    if (position == std::ssize(used)) used.push_back(buffer);
    variable->slot = static_cast<int32_t>(std::ssize(stage.storage_blocks) + position);
  }
  return count;
}

}  // namespace

void assign_counters(Linker& linker) {
  const Limits& all = linker.support.limits;
  const std::vector<Counter> counters = declared_counters(linker);
  for (const Counter* previous = nullptr; const Counter& counter : counters) {
    const std::string_view name = counter.variable->name;
    if (counter.binding() < 0 || counter.binding() >= all.max_atomic_counter_bindings || counter.offset() < 0 ||
        counter.end() > all.max_atomic_counter_buffer_size) {
      return linker.error("atomic counter '{}' lies outside the buffers that there can be", name);
    }
    if (previous && previous->binding() == counter.binding() && previous->end() > counter.offset()) {
      return linker.error("atomic counters '{}' and '{}' overlap", previous->variable->name, name);
    }
    if (counter.stages.any()) list_counter(linker.program, counter);
    previous = &counter;
  }
  Tally all_counters(linker, "atomic counters", all.max_combined_atomic_counters);
  Tally all_buffers(linker, "atomic counter buffers", all.max_combined_atomic_counter_buffers);
  for (LinkedStage* stage : linker.stages) {
    const StageLimits limits = limits_of(all, stage->shader.stage);
    all_counters.add(stage->shader.stage, place_counters(linker.program, *stage), limits.counters);
    all_buffers.add(stage->shader.stage, stage->counter_buffers.size(), limits.counter_buffers);
  }
}

void assign_shared_memory(Linker& linker) {
  LinkedStage* stage = linker.program.stage(Stage::compute);
  if (!stage) return;
  for (Variable* variable : stage->shader.globals) {
    if (variable->mode != Mode::shared || !is_used(*variable)) continue;
    variable->layout = buffer_layout(variable->type, packing_of(*variable), linker.program.arena);
    const uint32_t offset = align_up(stage->shared_size, variable->layout->alignment);
    if (uint64_t{offset} + variable->layout->size > link_limits.shared_bytes) {
      return linker.error("with '{}', shared variables take more than {} bytes", variable->name,
                          link_limits.shared_bytes);
    }
    variable->slot = static_cast<int32_t>(offset);
    stage->shared_size = offset + variable->layout->size;
  }
}

}  // namespace lp::glsl
