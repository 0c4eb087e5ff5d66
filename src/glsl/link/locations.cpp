// Gives locations to vertex attributes and fragment outputs, and checks those that shaders choose.

#include <algorithm>
#include <optional>
#include <utility>

#include "glsl/link/declarations.h"
#include "glsl/link/leaves.h"

namespace lp::glsl {
namespace {

/// Up to 32 locations, and which of them are taken.
class Locations {
 public:
  explicit Locations(int32_t count) : count_(static_cast<uint32_t>(count)) {}

  bool fits(uint32_t first, uint32_t size) const { return first < count_ && size <= count_ - first; }
  bool is_free(uint32_t first, uint32_t size) const { return (taken_ & mask(first, size)) == 0; }
  void take(uint32_t first, uint32_t size) { taken_ |= mask(first, size); }

  /// The first of `size` consecutive free locations, now taken; or -1.
  int32_t take_any(uint32_t size) {
    for (uint32_t first = 0; fits(first, size); ++first) {
      if (!is_free(first, size)) continue;
      take(first, size);
      return static_cast<int32_t>(first);
    }
    return -1;
  }

 private:
  static uint64_t mask(uint32_t first, uint32_t size) { return ((uint64_t{1} << size) - 1) << first; }

  uint32_t count_;
  uint64_t taken_ = 0;
};

/// An array may be bound by its own name, or by that of its first element.
template <typename Map>
const typename Map::mapped_type* find_binding(const Map& bindings, const Variable& variable) {
  std::string name(variable.name);
  for (const Type* type = variable.type; !name.empty(); type = type->element, name += "[0]") {
    if (const auto found = bindings.find(name); found != bindings.end()) return &found->second;
    if (!type->is_array()) break;
  }
  return nullptr;
}

void place_at(Linker& linker, Locations& locations, Variable& variable, uint32_t location) {
  const uint32_t size = variable.type->slots;
  if (!locations.fits(location, size)) {
    return linker.error("'{}' does not fit at location {}", variable.name, location);
  }
  locations.take(location, size);
  variable.slot = static_cast<int32_t>(location);
  variable.component = static_cast<uint8_t>(component_of(variable.qualifiers));
}

/// The largest go first, as they need consecutive locations.
void place_anywhere(Linker& linker, Locations& locations, std::vector<Variable*> variables, std::string_view kind) {
  std::ranges::stable_sort(variables, std::greater(), [](const Variable* variable) { return variable->type->slots; });
  for (Variable* variable : variables) {
    variable->slot = locations.take_any(variable->type->slots);
    if (variable->slot < 0) return linker.error("there are too many {}: '{}' does not fit", kind, variable->name);
  }
}

std::optional<uint32_t> chosen_location(const Linker& linker, const Variable& attribute) {
  if (attribute.qualifiers.location >= 0) return attribute.qualifiers.location;
  const uint32_t* bound = find_binding(linker.bindings.attributes, attribute);
  return bound ? std::optional(*bound) : std::nullopt;
}

/// GLSL ES 3.00, 12.46: attributes may not share a location even if they are never read.
void check_aliases(Linker& linker, const Shader& vertex) {
  Locations locations(linker.support.limits.max_vertex_attribs);
  for (const Variable* variable : vertex.globals) {
    const std::optional<uint32_t> location =
        variable->mode == Mode::shader_in ? chosen_location(linker, *variable) : std::nullopt;
    if (!location || !locations.fits(*location, variable->type->slots)) continue;
    if (!locations.is_free(*location, variable->type->slots)) {
      linker.error("'{}' at location {} overlaps another attribute", variable->name, *location);
    }
    locations.take(*location, variable->type->slots);
  }
}

/// An attribute has four words, so a longer vector borrows one that is free: OpenGL 4.6, 11.1.1.
void place_upper_halves(Linker& linker, Locations& locations, LinkedStage& vertex) {
  for (const Variable* variable : vertex.shader.globals) {
    const Type* type = variable->type;
    if (variable->mode != Mode::shader_in || variable->slot < 0 || register_count(type) == type->slots) continue;
    vertex.upper_attributes.resize(Limits{}.max_vertex_attribs, -1);
    for (int32_t& upper :
         std::span(vertex.upper_attributes).subspan(static_cast<size_t>(variable->slot), type->slots)) {
      if (upper < 0) upper = locations.take_any(1);
      if (upper < 0) return linker.error("there are too many vertex attributes: '{}' counts twice", variable->name);
    }
  }
}

/// What is known of one location: GLSL 4.60, 4.4.1.
struct Occupancy {
  unsigned components = 0;
  const Variable* owner = nullptr;
  const Type* type = nullptr;
};

/// Returns what is wrong, or null.
const char* occupy(Occupancy& location, unsigned components, const Variable& variable, const Type* type) {
  const Occupancy before = std::exchange(location, {location.components | components, &variable, type});
  if (!before.owner) return nullptr;
  const Qualifiers& first = before.owner->qualifiers;
  if ((before.components & components) != 0) return "overlaps";
  if (before.type->is_floating() != type->is_floating() || before.type->is_64bit() != type->is_64bit()) {
    return "has another kind of number than";
  }
  const bool are_alike = interpolation_of(first) == interpolation_of(variable.qualifiers) &&
                         first.sampling == variable.qualifiers.sampling;
  return are_alike ? nullptr : "is not interpolated like";
}

}  // namespace

void check_locations(Linker& linker, Stage stage, std::span<const Variable* const> variables, int32_t end) {
  std::vector<Occupancy> locations(variables.empty() ? 0 : static_cast<size_t>(end));
  for (const Variable* variable : variables) {
    const Type* type = vertex_type(stage, *variable);
    const int32_t first = variable->slot >= 0 ? variable->slot : variable->qualifiers.location;
    if (int64_t{first} + register_count(type) > end) {
      return linker.error("'{}' does not fit at location {}", variable->name, first);
    }
    const bool is_struct = type->without_arrays()->is_struct();
    for_each_leaf({}, type, nullptr, [&](Leaf&& leaf) {
      const Type* element = leaf.resource.type;
      const unsigned words = word_count(element) / element->columns;
      const unsigned mask = is_struct ? 0xff : ((1U << words) - 1) << component_of(variable->qualifiers);
      for (uint32_t i = 0; i < register_count(leaf.type) && !linker.failed; ++i) {
        const uint32_t at = static_cast<uint32_t>(first) + leaf.slot + i;
        const unsigned components = (words > 4 && i % 2 == 1 ? mask >> 4 : mask) & 0xf;
        if (const char* fault = occupy(locations[at], components, *variable, element)) {
          linker.error("'{}' at location {} {} another variable", variable->name, at, fault);
        }
      }
    });
  }
}

void assign_attributes(Linker& linker, LinkedStage& vertex) {
  if (linker.language.at_least(0, 300)) check_aliases(linker, vertex.shader);
  Locations locations(linker.support.limits.max_vertex_attribs);
  std::vector<Variable*> unbound;
  for (Variable* variable : vertex.shader.globals) {
    if (variable->mode != Mode::shader_in || !variable->read) continue;
    if (variable->builtin == Builtin::vertex) locations.take(0, 1);  // It is the same thing as attribute 0.
    if (variable->builtin != Builtin::none) continue;
    if (const std::optional<uint32_t> location = chosen_location(linker, *variable)) {
      place_at(linker, locations, *variable, *location);
    } else {
      unbound.push_back(variable);
    }
  }
  for (const unsigned location : SetBits(linker.bindings.reserved_attributes)) locations.take(location, 1);
  place_anywhere(linker, locations, std::move(unbound), "vertex attributes");
  if (!linker.failed) place_upper_halves(linker, locations, vertex);
}

void assign_fragment_outputs(Linker& linker, Shader& fragment) {
  const Limits& limits = linker.support.limits;
  Locations sources[] = {Locations(limits.max_draw_buffers), Locations(limits.max_dual_source_draw_buffers)};
  std::vector<const Variable*> outputs[2];  // By the source of blending.
  std::vector<Variable*> unbound;
  for (Variable* variable : fragment.globals) {
    if (!is_user_variable(*variable, Mode::shader_out)) continue;
    Qualifiers& qualifiers = variable->qualifiers;
    Bindings::Output place{static_cast<uint32_t>(qualifiers.location), qualifiers.index > 0};
    const Bindings::Output* bound =
        qualifiers.location >= 0 ? &place : find_binding(linker.bindings.outputs, *variable);
    if (!bound && !is_used(*variable)) continue;
    qualifiers.index = bound ? static_cast<int32_t>(bound->index) : 0;
    outputs[qualifiers.index].push_back(variable);
    if (bound) {
      place_at(linker, sources[bound->index], *variable, bound->location);
    } else {
      unbound.push_back(variable);
    }
  }
  const bool must_be_placed = linker.language.es && !fragment.extensions.has(Extension::EXT_blend_func_extended);
  if (must_be_placed && outputs[0].size() + outputs[1].size() > 1 && !unbound.empty()) {
    linker.error("'{}' needs a location, as it is not the only output", unbound.front()->name);
  }
  place_anywhere(linker, sources[0], std::move(unbound), "fragment outputs");

  for (const std::vector<const Variable*>& source : outputs) {
    if (!linker.failed) check_locations(linker, Stage::fragment, source, limits.max_draw_buffers);
  }
  if (outputs[1].empty()) return;
  for (const Variable* variable : outputs[0]) {
    if (variable->slot + int64_t{variable->type->slots} > limits.max_dual_source_draw_buffers) {
      linker.error("'{}' is beyond the draw buffers that dual-source blending allows", variable->name);
    }
  }
}

}  // namespace lp::glsl
