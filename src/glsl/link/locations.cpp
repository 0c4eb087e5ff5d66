// Gives locations to the two ends of the pipeline: vertex attributes and fragment outputs.

#include <algorithm>
#include <optional>

#include "glsl/link/linker.h"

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

Resource describe(const Variable& variable) {
  const Type* type = variable.type;
  return {std::string(variable.name), type->is_array() ? type->element : type, type->length, variable.slot};
}

/// An array may be bound by its own name, or by that of its first element.
template <typename Map>
const typename Map::mapped_type* find_binding(const Map& bindings, const Variable& variable) {
  auto found = bindings.find(variable.name);
  if (found == bindings.end() && variable.type->is_array()) found = bindings.find(std::string(variable.name) + "[0]");
  return found == bindings.end() ? nullptr : &found->second;
}

void place_at(Linker& linker, Locations& locations, Variable& variable, uint32_t location, bool may_alias) {
  const uint32_t size = variable.type->slots;
  if (!locations.fits(location, size)) {
    return linker.error("'{}' does not fit at location {}", variable.name, location);
  }
  if (!may_alias && !locations.is_free(location, size)) {
    return linker.error("'{}' at location {} overlaps another variable", variable.name, location);
  }
  locations.take(location, size);
  variable.slot = static_cast<int32_t>(location);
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

}  // namespace

void assign_attributes(Linker& linker, Shader& vertex) {
  if (linker.language.at_least(0, 300)) check_aliases(linker, vertex);
  Locations locations(linker.support.limits.max_vertex_attribs);
  std::vector<Variable*> active;
  std::vector<Variable*> unbound;
  bool reads_gl_vertex = false;
  for (Variable* variable : vertex.globals) {
    if ((variable->mode != Mode::shader_in && variable->mode != Mode::system_value) || !variable->read) continue;
    active.push_back(variable);
    reads_gl_vertex |= variable->builtin == Builtin::vertex;
    if (variable->builtin != Builtin::none) continue;
    if (const std::optional<uint32_t> location = chosen_location(linker, *variable)) {
      place_at(linker, locations, *variable, *location, true);
    } else {
      unbound.push_back(variable);
    }
  }
  for (const unsigned location : SetBits(linker.bindings.reserved_attributes)) locations.take(location, 1);
  if (reads_gl_vertex) locations.take(0, 1);  // It is the same thing as attribute 0.
  place_anywhere(linker, locations, std::move(unbound), "vertex attributes");
  for (const Variable* variable : active) linker.program.inputs.push_back({describe(*variable)});
}

void assign_fragment_outputs(Linker& linker, Shader& fragment) {
  const Limits& limits = linker.support.limits;
  Locations sources[] = {Locations(limits.max_draw_buffers), Locations(limits.max_dual_source_draw_buffers)};
  std::vector<Variable*> outputs;
  std::vector<Variable*> unbound;
  for (Variable* variable : fragment.globals) {
    if (variable->mode != Mode::shader_out || variable->builtin != Builtin::none) continue;
    Qualifiers& qualifiers = variable->qualifiers;
    Bindings::Output place{static_cast<uint32_t>(qualifiers.location), qualifiers.index > 0};
    const Bindings::Output* bound =
        qualifiers.location >= 0 ? &place : find_binding(linker.bindings.outputs, *variable);
    if (!bound && !is_used(*variable)) continue;
    outputs.push_back(variable);
    qualifiers.index = bound ? static_cast<int32_t>(bound->index) : 0;
    if (bound) {
      place_at(linker, sources[bound->index], *variable, bound->location, false);
    } else {
      unbound.push_back(variable);
    }
  }
  const bool must_be_placed = linker.language.es && !fragment.extensions.has(Extension::EXT_blend_func_extended);
  if (must_be_placed && outputs.size() > 1 && !unbound.empty()) {
    linker.error("'{}' needs a location, as it is not the only output", unbound.front()->name);
  }
  place_anywhere(linker, sources[0], std::move(unbound), "fragment outputs");

  const bool is_dual_source = !sources[1].is_free(0, static_cast<uint32_t>(limits.max_dual_source_draw_buffers));
  for (Variable* variable : outputs) {
    if (is_dual_source && variable->slot + int64_t{variable->type->slots} > limits.max_dual_source_draw_buffers) {
      linker.error("'{}' is beyond the draw buffers that dual-source blending allows", variable->name);
    }
    linker.program.outputs.push_back({describe(*variable), variable->qualifiers.index});
    if (!is_used(*variable)) variable->slot = -1;  // It keeps its location, but leaves its draw buffer alone.
  }
}

}  // namespace lp::glsl
