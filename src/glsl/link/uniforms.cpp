// Lays out the default uniform block: one storage for the whole program, of which each stage sees a window.

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "glsl/link/leaves.h"
#include "glsl/link/linker.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

constexpr uint32_t max_spare_locations = 1024;

/// An active uniform of the default block.
struct Declaration {
  const Variable* variable = nullptr;  ///< As any stage has it.
  StageSet stages;
  uint32_t slot = 0;
  std::vector<uint32_t> sampler_slots;
};

/// Programs expect to find a uniform that has an initialiser, even if nothing reads it.
bool is_active(const Variable& variable) {
  return variable.mode == Mode::uniform && !variable.block && (variable.read || variable.initializer);
}

/// Only the GL layer reads the values of such a uniform.
bool is_only_opaque(const Variable& variable) { return variable.type->without_arrays()->is_opaque(); }

using Lengths = std::unordered_map<std::string_view, uint32_t>;

/// Ends each array at the last element that any stage uses: OpenGL 3.3, 2.11.4. Returns the lengths that were declared.
Lengths trim_arrays(Linker& linker) {
  const auto can_trim = [](const Variable* variable) {
    return is_active(*variable) && variable->type->is_array() && !variable->type->has_opaque && !variable->initializer;
  };
  Lengths used;
  for (const LinkedStage* stage : linker.stages) {
    for (const Variable* variable : stage->shader.globals) {
      if (!can_trim(variable)) continue;
      used[variable->name] = std::max(used[variable->name], static_cast<uint32_t>(variable->max_index) + 1);
    }
  }
  Lengths declared;
  for (const LinkedStage* stage : linker.stages) {
    bool has_changed = false;
    for (Variable* variable : stage->shader.globals) {
      if (!can_trim(variable) || used[variable->name] == variable->type->length) continue;
      declared[variable->name] = variable->type->length;
      variable->type = array_type(variable->type->element, used[variable->name]);
      has_changed = true;
    }
    if (!has_changed) continue;
    const auto retype = [](Expr*& expr) {
      if (const auto* reference = expr->as<VariableRef>()) expr->type = reference->variable->type;
    };
    for_each_expr(stage->shader.global_initializers, retype);
    for (const Function* function : stage->shader.functions) for_each_expr(function->body, retype);
  }
  return declared;
}

struct StageLimits {
  int32_t components;
  int32_t samplers;
};

StageLimits limits_of(const Limits& limits, Stage stage) {
  switch (stage) {
    case Stage::vertex: return {limits.max_vertex_uniform_components, limits.max_vertex_texture_image_units};
    case Stage::geometry: return {limits.max_geometry_uniform_components, limits.max_geometry_texture_image_units};
    default: return {limits.max_fragment_uniform_components, limits.max_texture_image_units};
  }
}

void check_limits(Linker& linker) {
  int64_t all_samplers = 0;
  for (const LinkedStage* stage : linker.stages) {
    const std::string_view name = stage_name(stage->shader.stage);
    const StageLimits limits = limits_of(linker.support.limits, stage->shader.stage);
    int64_t components = 0;
    for (const Variable* variable : stage->shader.globals) {
      if (is_active(*variable) && !is_only_opaque(*variable)) components += variable->type->components;
    }
    if (components > limits.components) {
      return linker.error("the {} shader has {} components of uniforms, but the limit is {}", name, components,
                          limits.components);
    }
    int64_t samplers = 0;
    for (const Variable* variable : stage->shader.globals) {
      if (is_active(*variable)) samplers += sampler_count(variable->type);
    }
    if (samplers > limits.samplers) {
      return linker.error("the {} shader has {} samplers, but the limit is {}", name, samplers, limits.samplers);
    }
    all_samplers += samplers;
  }
  if (const int32_t limit = linker.support.limits.max_combined_texture_image_units; all_samplers > limit) {
    linker.error("the stages have {} samplers between them, but the limit is {}", all_samplers, limit);
  }
}

uint32_t storage_bits(const Type* type, Scalar value) { return type->is_boolean() && value.u != 0 ? ~0U : value.u; }

class UniformAssigner {
 public:
  explicit UniformAssigner(Linker& linker) : linker_(linker), program_(linker.program) {}

  void run() {
    collect();
    allocate_storage();
    for (Declaration& declaration : declarations_) describe(declaration);
    for (LinkedStage* stage : linker_.stages) place(*stage);
  }

 private:
  void collect() {
    for (const LinkedStage* stage : linker_.stages) {
      for (const Variable* variable : stage->shader.globals) {
        if (!is_active(*variable)) continue;
        const auto [entry, is_new] = by_name_.try_emplace(variable->name, declarations_.size());
        if (is_new) declarations_.push_back({variable});
        declarations_[entry->second].stages.set(stage->shader.stage);
      }
    }
  }

  /// In the order of the stages that use them, so that few of the slots that a draw copies belong to another stage.
  void allocate_storage() {
    std::vector<Declaration*> order;
    for (Declaration& declaration : declarations_) order.push_back(&declaration);
    std::ranges::stable_sort(order, {}, [](const Declaration* declaration) {
      const uint64_t stages = declaration->stages.bits();
      const int first_plus_last = std::countr_zero(stages) + static_cast<int>(std::bit_width(stages));
      return std::pair(is_only_opaque(*declaration->variable), first_plus_last);
    });
    uint32_t slots = 0;
    for (Declaration* declaration : order) {
      declaration->slot = slots;
      slots += declaration->variable->type->slots;
    }
    program_.initial_storage.resize(slots);
  }

  void describe(Declaration& declaration) {
    const Variable& variable = *declaration.variable;
    const Scalar* initial = variable.initializer ? variable.initializer->values.data() : nullptr;
    for_each_leaf(std::string(variable.name), variable.type, nullptr, [&](Leaf&& leaf) {
      Uniform& uniform = program_.uniforms.emplace_back(Uniform{std::move(leaf.resource)});
      uniform.stages = declaration.stages;
      uniform.is_state = variable.builtin == Builtin::state;
      uniform.slot = declaration.slot + leaf.slot;
      if (uniform.is_state) return;
      for (uint32_t i = 0; i < uniform.element_count() * uniform.type->slots; ++i) {
        if (uniform.type->is_sampler()) declaration.sampler_slots.push_back(uniform.slot + i);
        for (unsigned row = 0; initial && row < uniform.type->rows; ++row) {
          program_.initial_storage[uniform.slot + i][row] = storage_bits(uniform.type, *initial++);
        }
      }
    });
  }

  const Declaration& declaration_of(const Variable& variable) const {
    return declarations_[by_name_.at(variable.name)];
  }

  void place(LinkedStage& stage) {
    std::vector<Variable*> in_window;
    uint32_t first = UINT32_MAX;
    uint32_t end = 0;
    for (Variable* variable : stage.shader.globals) {
      if (!is_active(*variable)) continue;
      const Declaration& declaration = declaration_of(*variable);
      if (variable->type->has_opaque) variable->first_sampler = static_cast<int32_t>(stage.samplers.size());
      stage.samplers.insert(stage.samplers.end(), declaration.sampler_slots.begin(), declaration.sampler_slots.end());
      if (is_only_opaque(*variable)) continue;
      in_window.push_back(variable);
      first = std::min(first, declaration.slot);
      end = std::max(end, declaration.slot + variable->type->slots);
    }
    if (in_window.empty()) return;
    stage.first_slot = first;
    stage.slot_count = end - first;
    for (Variable* variable : in_window) variable->slot = static_cast<int32_t>(declaration_of(*variable).slot - first);
  }

  Linker& linker_;
  Program& program_;
  std::vector<Declaration> declarations_;
  std::unordered_map<std::string_view, size_t> by_name_;
};

}  // namespace

void assign_uniforms(Linker& linker) {
  const Lengths declared = trim_arrays(linker);
  check_limits(linker);
  if (linker.failed) return;
  UniformAssigner(linker).run();
  for (Uniform& uniform : linker.program.uniforms) {
    const auto found = declared.find(uniform.name);
    if (found != declared.end())
      uniform.spare_locations = std::min(found->second - uniform.array_size, max_spare_locations);
  }
  if (const std::string fault = locate_uniforms(linker.program, linker.bindings.uniforms); !fault.empty()) {
    linker.error("{}", fault);
  }
}

std::string locate_uniforms(Program& program, const Bindings::Locations& bound) {
  constexpr uint64_t unbound = UINT64_MAX;
  std::vector<std::pair<uint64_t, Uniform*>> order;
  for (Uniform& uniform : program.uniforms) {
    if (uniform.is_state || uniform.block >= 0) continue;
    const auto found = bound.find(uniform.name);
    order.emplace_back(found == bound.end() ? unbound : found->second, &uniform);
  }
  std::ranges::sort(order);
  uint64_t next = 0;
  for (const auto& [wanted, uniform] : order) {
    if (wanted < next) return fmt::format("uniform '{}' at location {} overlaps another", uniform->name, wanted);
    const uint64_t location = wanted == unbound ? next : wanted;
    next = location + uniform->location_count();
    if (next > link_limits.uniform_locations) {
      return fmt::format("uniform '{}' does not fit in the {} locations", uniform->name, link_limits.uniform_locations);
    }
    uniform->location = static_cast<int32_t>(location);
  }
  return {};
}

}  // namespace lp::glsl
