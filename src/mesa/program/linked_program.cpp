#include "mesa/program/linked_program.h"

#include <algorithm>

#include "gallium/tgsi/scan.h"
#include "glsl/print.h"
#include "glsl/store/binary.h"
#include "mesa/state_tracker/lower/stored.h"
#include "util/disk_cache.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::gl {
namespace {

static_assert(glsl::stage_count == tgsi::stage_count &&
                  static_cast<int>(glsl::Stage::fragment) == static_cast<int>(tgsi::Stage::fragment),
              "stages are numbered alike on both sides of the lowering");

void append_state(std::vector<StateLoad>& loads, const glsl::Variable& variable) {
  const glsl::Type* element = variable.type->without_arrays();
  auto slot = static_cast<uint32_t>(variable.slot);
  for (unsigned i = 0; i < std::max(variable.type->length, 1U); ++i) {
    const auto append = [&](std::string_view field, const glsl::Type* type) {
      append_glsl_state(loads, variable.name, i, field, slot);
      slot += type->slots;
    };
    if (!element->is_struct()) append({}, element);
    for (const glsl::Field& field : element->fields) append(field.name, field.type);
  }
}

/// Only the slots that the shader reads: most use a few of the hundred that gl_LightSource has.
std::vector<StateLoad> state_loads(const glsl::LinkedStage& stage, const tgsi::Shader& shader) {
  std::vector<StateLoad> loads;
  for (const glsl::Variable* variable : stage.shader.globals) {
    if (variable->builtin == glsl::Builtin::state) append_state(loads, *variable);
  }
  if (loads.empty()) return loads;
  std::vector<bool> is_read(std::max(stage.slot_count, shader.constant_count));
  for (const tgsi::Instruction& instruction : shader.instructions) {
    for (const tgsi::Src& source : instruction.src) {
      if (source.reg.file != tgsi::File::constant) continue;
      const tgsi::Array reached = tgsi::reach(shader, source.reg);
      std::fill_n(is_read.begin() + reached.first, reached.count, true);
    }
  }
  std::erase_if(loads, [&](const StateLoad& load) { return load.slot >= is_read.size() || !is_read[load.slot]; });
  return loads;
}

/// The samplers of a stage, by unit, that read external textures.
uint32_t external_samplers(const glsl::Program& program, const glsl::LinkedStage& stage) {
  uint32_t units = 0;
  for (const glsl::Uniform& uniform : program.uniforms) {
    if (!uniform.type->is_sampler() || uniform.type->sampler.dim != glsl::SamplerDim::external) continue;
    for (size_t unit = 0; unit < stage.samplers.size(); ++unit) {
      if (stage.samplers[unit] - uniform.slot < uniform.element_count()) units |= 1U << unit;
    }
  }
  return units;
}

std::vector<UpperAttribute> upper_attributes(const glsl::LinkedStage& stage, uint32_t attributes_read) {
  std::vector<UpperAttribute> uppers;
  for (size_t of = 0; of < stage.upper_attributes.size(); ++of) {
    const int32_t slot = stage.upper_attributes[of];
    if (slot >= 0 && (attributes_read >> slot & 1) != 0)
      uppers.push_back({static_cast<uint8_t>(slot), static_cast<uint8_t>(of)});
  }
  return uppers;
}

/// Gives the slots from `first_slot` the bindings of `sources`.
template <typename BindingOf>
void list_bindings(std::vector<BindingUse>& uses, size_t first_slot, std::span<const uint32_t> sources,
                   BindingOf binding_of) {
  uses.clear();
  for (const uint32_t source : sources) {
    uses.push_back({static_cast<uint8_t>(first_slot + uses.size()), static_cast<uint8_t>(binding_of(source))});
  }
}

std::shared_ptr<const FeedbackLayout> describe_feedback(const glsl::Program& program) {
  if (program.feedback.empty()) return nullptr;
  auto layout = std::make_shared<FeedbackLayout>();
  for (size_t i = 0; i < program.feedback_buffers.size(); ++i) {
    layout->strides[i] = program.feedback_buffers[i].stride;
    layout->streams[i] = static_cast<uint8_t>(program.feedback_buffers[i].stream);
  }
  for (const glsl::FeedbackRun& varying : program.feedback_runs) {
    const tgsi::Varying first = varying_of(varying.builtin);
    const uint32_t end = varying.first_word + varying.words;
    for (uint32_t scalar = varying.first_word; scalar < end; scalar = align_up(scalar + 1, 4)) {
      layout->entries.push_back({
          .semantic = first.semantic,
          .index = static_cast<uint8_t>(first.index + scalar / 4),
          .first_component = static_cast<uint8_t>(scalar % 4),
          .count = static_cast<uint8_t>(std::min(end - scalar, 4 - scalar % 4)),
          .target = static_cast<uint8_t>(varying.buffer),
          .offset = static_cast<uint16_t>(varying.offset + 4 * (scalar - varying.first_word)),
      });
    }
  }
  return layout;
}

}  // namespace

std::shared_ptr<LinkedProgram> LinkedProgram::create(Context& ctx, glsl::Build build, std::string& log) {
  const std::string ir = std::move(build.cached_ir);
  const LowerOptions options{.edge_flags = ctx.is_compat()};
  auto linked = std::make_shared<LinkedProgram>(std::move(build));
  for (unsigned index = 0; index < glsl::stage_count; ++index) {
    const glsl::LinkedStage* stage = linked->program->stages[index].get();
    if (!stage) continue;
    if (debug(Debug::ir)) lp::log(glsl::print(stage->shader));
    std::string cause;
    std::optional<tgsi::Shader> lowered = ir.empty()
                                              ? lower_to_tgsi(*stage, options, cause)
                                              : lower_with_cache(*DiskCache::configured(), ir, *stage, options, cause);
    if (!lowered) {
      log += fmt::format("error: {}\n", cause);
      return nullptr;
    }
    auto executable = std::make_shared<ExecutableStage>(ctx.screen.create_shader(std::move(*lowered)));
    executable->constants = std::span(linked->storage).subspan(stage->first_slot, stage->slot_count);
    executable->state = state_loads(*stage, executable->shader->source());
    const uint32_t external = external_samplers(*linked->program, *stage);
    for (SamplerUse& use : executable->samplers) {
      use.external = (external >> use.sampler & 1) != 0;
      use.scalar_shadow = use.kind.shadow && stage->shader.language.at_least(130, 300);
    }
    executable->upper_attributes = upper_attributes(*stage, executable->attributes_read);
    executable->blend_support = static_cast<uint16_t>(stage->shader.layout.blend_support.bits());
    linked->stages[index] = std::move(executable);
  }
  linked->update_samplers();
  linked->update_bindings();
  linked->last_writer = &ctx;
  return linked;
}

LinkedProgram::LinkedProgram(glsl::Build build)
    : program(std::move(build.program)),
      recipe(std::move(build.recipe)),
      storage(program->initial_storage),
      feedback(describe_feedback(*program)) {
  for (const glsl::BufferBlock& block : program->blocks) block_bindings.push_back(block.binding);
  for (const glsl::BufferBlock& block : program->storage_blocks) storage_block_bindings.push_back(block.binding);
  for (const size_t location : program->idle_locations) {
    locations.resize(std::max(locations.size(), location + 1));
    locations[location].is_idle = true;
  }
  for (const glsl::Uniform& uniform : program->uniforms) {
    if (!uniform.name.empty()) uniforms_by_name_[uniform.name] = &uniform;
    if (uniform.location < 0) continue;
    const auto first = static_cast<size_t>(uniform.location);
    locations.resize(std::max(locations.size(), first + uniform.element_count()));
    for (uint32_t i = 0; i < uniform.element_count(); ++i) {
      locations[first + i] = {
          .slot = uniform.slot + i * glsl::register_count(uniform.type),
          .elements = uniform.element_count() - i,
          .base = uniform.type->base,
          .rows = uniform.type->rows,
          .columns = uniform.type->columns,
          .is_array = uniform.array_size > 0,
          .stages = static_cast<uint8_t>(uniform.stages.bits()),
      };
    }
  }
}

std::string LinkedProgram::binary() const { return glsl::write_binary(recipe, *program); }

void LinkedProgram::update_samplers() {
  SamplerUsers users;
  for (unsigned index = 0; index < glsl::stage_count; ++index) {
    if (!stages[index]) continue;
    for (SamplerUse& use : stages[index]->samplers) {
      use.texture_unit = static_cast<uint8_t>(storage[program->stages[index]->samplers[use.sampler]][0]);
    }
    users.add(*stages[index]);
  }
  error = users.error;
}

void LinkedProgram::update_bindings() {
  for (unsigned index = 0; index < glsl::stage_count; ++index) {
    if (!stages[index]) continue;
    ExecutableStage& to = *stages[index];
    const glsl::LinkedStage& from = *program->stages[index];
    list_bindings(to.uniform_buffers, 1, from.blocks, [&](uint32_t block) { return block_bindings[block]; });
    list_bindings(to.storage_buffers, 0, from.storage_blocks,
                  [&](uint32_t block) { return storage_block_bindings[block]; });
    list_bindings(to.counter_buffers, from.storage_blocks.size(), from.counter_buffers,
                  [&](uint32_t buffer) { return program->counter_buffers[buffer].binding; });
    list_bindings(to.images, 0, from.images, [&](uint32_t slot) { return storage[slot][0]; });
  }
}

void SamplerUsers::add(const ExecutableStage& stage) {
  for (const SamplerUse& use : stage.samplers) {
    const SamplerUse* other = std::exchange(users_[use.texture_unit], &use);
    if (other && (other->kind.target != use.kind.target || other->external != use.external)) {
      error = "samplers of different types use the same texture unit";
    }
  }
}

}  // namespace lp::gl
