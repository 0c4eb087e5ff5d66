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
  std::vector<uint32_t> image_slots;
};

bool is_in_default_block(const Variable& variable) {
  return variable.mode == Mode::uniform && !variable.block && !variable.type->contains(BaseType::counter);
}

/// Programs expect to find a uniform that has an initialiser, even if nothing reads it.
bool is_active(const Variable& variable) {
  return is_in_default_block(variable) && (variable.read || variable.initializer);
}

/// Only the GL layer reads the values of such a uniform.
bool is_only_opaque(const Variable& variable) { return variable.type->without_arrays()->is_opaque(); }

using Lengths = std::unordered_map<std::string_view, uint32_t>;

/// Ends each array at the last element that any stage uses: OpenGL 3.3, 2.11.4. Returns the lengths that were declared.
Lengths trim_arrays(Linker& linker) {
  const auto can_trim = [](const Variable* variable) {
    return is_active(*variable) && variable->type->is_array() && !variable->type->has_opaque &&
           !variable->initializer && variable->qualifiers.location < 0 && variable->subroutine_type.empty() &&
           !variable->name.empty();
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

void check_limits(Linker& linker) {
  const Limits& all = linker.support.limits;
  Tally all_components(linker, "components of uniforms", INT64_MAX);
  Tally all_samplers(linker, "samplers", all.max_combined_texture_image_units);
  Tally all_images(linker, "images", all.max_combined_image_uniforms);
  for (const LinkedStage* stage : linker.stages) {
    uint64_t components = 0;
    uint64_t samplers = 0;
    uint64_t images = 0;
    for (const Variable* variable : stage->shader.globals) {
      if (!is_active(*variable)) continue;
      if (!is_only_opaque(*variable)) components += word_count(variable->type);
      samplers += sampler_count(variable->type);
      images += image_count(variable->type);
    }
    const StageLimits limits = limits_of(all, stage->shader.stage);
    all_components.add(stage->shader.stage, components, limits.uniform_components);
    all_samplers.add(stage->shader.stage, samplers, limits.samplers);
    all_images.add(stage->shader.stage, images, limits.images);
  }
}

/// Stores the value of a basic type, and moves `values` past it.
void initialize(std::span<UniformSlot> slots, const Type* type, const Scalar*& values) {
  const uint32_t slots_per_column = register_count(type) / type->columns;
  for (unsigned column = 0; column < type->columns; ++column) {
    unsigned word = 4 * column * slots_per_column;
    const auto put = [&](uint64_t bits) {
      slots[word / 4][word % 4] = static_cast<uint32_t>(bits);
      ++word;
    };
    for (unsigned row = 0; row < type->rows; ++row, ++values) {
      put(type->is_boolean() && values->u != 0 ? ~0U : values->bits);
      if (type->is_64bit()) put(values->bits >> 32);
    }
  }
}

class UniformAssigner {
 public:
  explicit UniformAssigner(Linker& linker) : linker_(linker), program_(linker.program) {}

  void run() {
    collect();
    allocate_storage();
    for (Declaration& declaration : declarations_) describe(declaration);
    for (LinkedStage* stage : linker_.stages) place(*stage);
    reserve_idle_locations();
  }

 private:
  void collect() {
    for (const LinkedStage* stage : linker_.stages) {
      for (const Variable* variable : stage->shader.globals) {
        if (!is_active(*variable)) continue;
        const auto [entry, is_new] =
            by_name_.try_emplace(identity_of(stage->shader.stage, *variable), declarations_.size());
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
      slots += register_count(declaration->variable->type);
    }
    program_.initial_storage.resize(slots);
  }

  void describe(Declaration& declaration) {
    const Variable& variable = *declaration.variable;
    if (!variable.subroutine_type.empty()) return;
    const Scalar* initial = variable.initializer ? variable.initializer->values.data() : nullptr;
    int64_t location = variable.qualifiers.location;
    int32_t binding = variable.qualifiers.binding;
    for_each_leaf(std::string(variable.name), variable.type, nullptr, [&](Leaf&& leaf) {
      Uniform& uniform = program_.uniforms.emplace_back(Uniform{std::move(leaf.resource)});
      uniform.stages = declaration.stages;
      uniform.is_state = variable.builtin == Builtin::state;
      uniform.slot = declaration.slot + leaf.slot;
      if (uniform.is_state) return;
      uniform.is_explicit = location >= 0;
      if (uniform.is_explicit) {
        uniform.location = static_cast<int32_t>(std::min<int64_t>(location, INT32_MAX));
        location += uniform.element_count();
      }
      for (uint32_t i = 0; i < uniform.element_count(); ++i) {
        const uint32_t slot = uniform.slot + i * register_count(uniform.type);
        if (initial) initialize(std::span(program_.initial_storage).subspan(slot), uniform.type, initial);
        if (!uniform.type->is_opaque()) continue;
        (uniform.type->is_image() ? declaration.image_slots : declaration.sampler_slots).push_back(slot);
        if (binding >= 0) bind(uniform, slot, binding++);
      }
    });
  }

  void bind(const Uniform& uniform, uint32_t slot, int32_t unit) {
    const Limits& limits = linker_.support.limits;
    if (unit >= (uniform.type->is_image() ? limits.max_image_units : limits.max_combined_texture_image_units)) {
      linker_.error("'{}' is bound to unit {}, which does not exist", uniform.name, unit);
    }
    program_.initial_storage[slot][0] = static_cast<uint32_t>(unit);
  }

  void place(LinkedStage& stage) {
    std::vector<std::pair<Variable*, uint32_t>> in_window;
    uint32_t first = UINT32_MAX;
    uint32_t end = 0;
    for (Variable* variable : stage.shader.globals) {
      if (!is_active(*variable)) continue;
      const Declaration& declaration = declarations_[by_name_.at(identity_of(stage.shader.stage, *variable))];
      if (variable->type->has_opaque) {
        variable->first_sampler = static_cast<int32_t>(stage.samplers.size());
        variable->first_image = static_cast<int32_t>(stage.images.size());
      }
      stage.samplers.insert(stage.samplers.end(), declaration.sampler_slots.begin(), declaration.sampler_slots.end());
      stage.images.insert(stage.images.end(), declaration.image_slots.begin(), declaration.image_slots.end());
      if (is_only_opaque(*variable)) continue;
      in_window.emplace_back(variable, declaration.slot);
      first = std::min(first, declaration.slot);
      end = std::max(end, declaration.slot + register_count(variable->type));
    }
    if (in_window.empty()) return;
    stage.first_slot = first;
    stage.slot_count = end - first;
    for (const auto& [variable, slot] : in_window) variable->slot = static_cast<int32_t>(slot - first);
  }

  /// GLSL 4.60, 4.4.3: a uniform keeps the locations that it names even if it is not active.
  void reserve_idle_locations() {
    for (const LinkedStage* stage : linker_.stages) {
      for (const Variable* variable : stage->shader.globals) {
        if (!is_in_default_block(*variable) || variable->qualifiers.location < 0 ||
            !variable->subroutine_type.empty() ||
            !by_name_.try_emplace(identity_of(stage->shader.stage, *variable)).second) {
          continue;
        }
        uint32_t count = 0;
        for_each_leaf({}, variable->type, nullptr, [&](Leaf&& leaf) { count += leaf.resource.element_count(); });
        if (program_.idle_locations.size() + count > max_uniform_locations) {
          return linker_.error("uniform '{}' does not fit in the {} locations", variable->name, max_uniform_locations);
        }
        const auto first = static_cast<uint32_t>(variable->qualifiers.location);
        for (uint32_t i = 0; i < count; ++i) program_.idle_locations.push_back(first + i);
      }
    }
  }

  Linker& linker_;
  Program& program_;
  std::vector<Declaration> declarations_;
  std::unordered_map<std::string, size_t> by_name_;
};

}  // namespace

void assign_uniforms(Linker& linker) {
  const Lengths declared = trim_arrays(linker);
  check_limits(linker);
  if (linker.failed) return;
  UniformAssigner(linker).run();
  if (linker.failed) return;
  for (Uniform& uniform : linker.program.uniforms) {
    const auto found = declared.find(uniform.name);
    if (found != declared.end())
      uniform.spare_locations = std::min(found->second - uniform.array_size, max_spare_locations);
  }
  if (const std::string fault = locate_uniforms(linker.program, linker.bindings.uniforms); !fault.empty()) {
    linker.error("{}", fault);
  }
}

}  // namespace lp::glsl
