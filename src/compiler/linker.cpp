// The settings of linkers, and linking.

#include "compiler/linker.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "compiler/compiler.h"
#include "mesa/state_tracker/lower/lower.h"

using namespace lp;
using namespace lp::compiler;

namespace {

constexpr glsl::Limits driver_limits;

const glsl::Bindings::Locations& checked(const BindingList& list, int32_t slot_count) {
  for (const auto& [name, slot] : list.slots)
    expect(slot < static_cast<uint32_t>(slot_count) && !name.starts_with("gl_"));
  return list.slots;
}

glsl::Support common_support(glsl::Units units) {
  glsl::Support common{.api = units.front()->source->support.api};
  for (const auto& unit : units) {
    const glsl::Limits& own = unit->source->support.limits;
#define LP_GLSL_LIMIT(field, ...) common.limits.field = std::min(common.limits.field, own.field);
#include "glsl/limits.def"
#undef LP_GLSL_LIMIT
  }
  return common;
}

glsl::Bindings all_bindings(const Linker& linker) {
  glsl::Bindings bindings = linker.bindings;
  bindings.reserved_attributes = linker.excluded_attributes;
  for (const auto& [name, slot] : linker.fixed_attributes) {
    bindings.attributes[name] = slot;
    bindings.reserved_attributes |= 1U << slot;
  }
  return bindings;
}

uint32_t slots_of(const glsl::Resource& attribute) {
  return attribute.location < 0 ? 0
                                : ((1U << attribute.element_count() * attribute.type->slots) - 1) << attribute.location;
}

/// The linker keeps clear of reserved slots, but shaders and the application's bindings may name them.
std::string check_attributes(const Linker& linker, const glsl::Program& program) {
  if (!program.stage(glsl::Stage::vertex)) return {};
  for (const glsl::Resource& attribute : program.inputs) {
    const uint32_t slots = slots_of(attribute);
    if (const uint32_t excluded = slots & linker.excluded_attributes) {
      return fmt::format("attribute '{}' is bound to slot {}, which is excluded", attribute.name,
                         std::countr_zero(excluded));
    }
    for (const auto& [name, slot] : linker.fixed_attributes) {
      if (name == attribute.name && attribute.location != static_cast<int32_t>(slot)) {
        return fmt::format("attribute '{}' is fixed at slot {}, but the shader puts it at {}", name, slot,
                           attribute.location);
      }
      const auto owner = std::ranges::find(program.inputs, name, &glsl::Resource::name);
      const uint32_t taken = owner == program.inputs.end() ? 1U << slot : slots_of(*owner);
      if (name != attribute.name && (slots & taken) != 0) {
        return fmt::format("attribute '{}' is bound to a slot that is fixed for '{}'", attribute.name, name);
      }
    }
  }
  return {};
}

/// The driver would refuse a stage that is too large, so the linker does too.
std::string check_sizes(const glsl::Program& program) {
  std::string fault;
  for (const auto& stage : program.stages) {
    if (stage && !gl::lower_to_tgsi(*stage, {}, fault)) break;
  }
  return fault;
}

void link(const Linker& linker, Linked& linked) {
  glsl::Build& build = linked.build;
  build = glsl::build(linked.units, all_bindings(linker), common_support(linked.units));
  expect(build.program != nullptr, LANEPIPE_FAILED);
  std::string fault = check_attributes(linker, *build.program);
  if (fault.empty()) fault = check_sizes(*build.program);
  if (fault.empty() && linker.uniform_map) fault = linker.uniform_map->apply(*build.program);
  if (fault.empty()) return;
  build.program = nullptr;
  build.log += fmt::format("error: {}\n", fault);
  throw Refusal{LANEPIPE_FAILED};
}

}  // namespace

lanepipe_result lanepipe_linker_create(lanepipe_linker* linker) {
  return guarded([&] { create<Linker>(linker); });
}

lanepipe_result lanepipe_linker_destroy(lanepipe_linker linker) { return destroy<Linker>(linker); }

lanepipe_result lanepipe_linker_set_bindings(lanepipe_linker linker, lanepipe_interface which,
                                             lanepipe_bindings bindings) {
  return with<Linker>(linker, [&](Linker& self) {
    const auto list = find<BindingList>(bindings);
    if (which == LANEPIPE_ATTRIBUTES) {
      self.bindings.attributes = checked(*list, driver_limits.max_vertex_attribs);
      return;
    }
    expect(which == LANEPIPE_OUTPUTS);
    const glsl::Bindings::Locations& slots = checked(*list, driver_limits.max_draw_buffers);
    self.bindings.outputs.clear();
    for (const auto& [name, slot] : slots) self.bindings.outputs[name] = {slot};
  });
}

lanepipe_result lanepipe_linker_set_fixed_attributes(lanepipe_linker linker, lanepipe_bindings bindings) {
  return with<Linker>(linker, [&](Linker& self) {
    self.fixed_attributes = checked(*find<BindingList>(bindings), driver_limits.max_vertex_attribs);
  });
}

lanepipe_result lanepipe_linker_set_excluded_attributes(lanepipe_linker linker, const uint32_t* slots, size_t count) {
  return with<Linker>(linker, [&](Linker& self) {
    uint32_t excluded = 0;
    for (size_t i = 0; i < count; ++i) {
      expect(slots && slots[i] < static_cast<uint32_t>(driver_limits.max_vertex_attribs));
      excluded |= 1U << slots[i];
    }
    self.excluded_attributes = excluded;
  });
}

lanepipe_result lanepipe_linker_set_uniform_map(lanepipe_linker linker, lanepipe_uniform_map map) {
  return with<Linker>(linker, [&](Linker& self) { self.uniform_map = find<UniformMap>(map); });
}

lanepipe_result lanepipe_linker_set_feedback(lanepipe_linker linker, const char* const* names, size_t count,
                                             int separate_buffers) {
  return with<Linker>(linker, [&](Linker& self) {
    for (size_t i = 0; i < count; ++i) expect(names && names[i]);
    self.bindings.feedback_varyings.assign(names, names + count);
    self.bindings.separate_feedback = separate_buffers != 0;
  });
}

lanepipe_result lanepipe_linker_set_partial(lanepipe_linker linker, int partial) {
  return with<Linker>(linker, [&](Linker& self) { self.bindings.partial = partial != 0; });
}

lanepipe_result lanepipe_linker_link(lanepipe_linker linker, const lanepipe_compiler* compilers, size_t compiler_count,
                                     const lanepipe_library* libraries, size_t library_count) {
  return with<Linker>(linker, [&](Linker& self) {
    expect(compilers && compiler_count > 0 && (libraries || library_count == 0));
    auto linked = std::make_unique<Linked>();
    glsl::StageSet stages;
    for (const lanepipe_compiler handle : std::span(compilers, compiler_count)) {
      const auto& unit = linked->units.emplace_back(find<Compiler>(handle)->unit);
      expect(unit != nullptr, LANEPIPE_NOT_READY);
      stages.set(unit->source->stage);
    }
    for (const lanepipe_library handle : std::span(libraries, library_count)) {
      const auto library = find<Library>(handle);
      if (stages.has(library->unit->source->stage)) linked->units.push_back(library->unit);
    }
    self.last = std::move(linked);
    link(self, *self.last);
  });
}
