// Describes the two ends of a program: for the application's queries, and for the programs on either side.

#include <algorithm>

#include "glsl/link/declarations.h"
#include "glsl/link/leaves.h"

namespace lp::glsl {
namespace {

const Field* field_of(const Variable& variable) {
  return variable.block ? &variable.block->fields[static_cast<size_t>(variable.block_member)] : nullptr;
}

/// OpenGL 4.6, 7.3.1.1: a member goes by its block's name only if that has an instance, whose arrays do not show.
std::string reported_name(Stage stage, const Variable& variable) {
  const Field* field = field_of(variable);
  if (!field || variable.name.empty()) return std::string(variable.name);
  const bool has_instance =
      variable.builtin == Builtin::none ? variable.name != field->name : is_per_vertex(stage, variable);
  if (!has_instance) return std::string(variable.name);
  return variable.builtin == Builtin::none ? matching_name(variable) : fmt::format("gl_PerVertex.{}", field->name);
}

void list_variable(std::vector<InterfaceVariable>& list, Stage stage, const Variable& variable) {
  const Field* field = field_of(variable);
  const Qualifiers& qualifiers = variable.qualifiers;
  const bool is_attribute = stage == Stage::vertex && variable.mode == Mode::shader_in;
  const bool is_color = stage == Stage::fragment && is_user_variable(variable, Mode::shader_out);
  int32_t location = field && field->qualifiers.location >= 0 ? field->qualifiers.location : qualifiers.location;
  if (is_attribute || is_color) location = variable.slot;
  const bool over_vertices = !field && is_per_vertex(stage, variable);
  const uint32_t registers = register_count(over_vertices ? variable.type->element : variable.type);

  for_each_leaf(reported_name(stage, variable), field ? field->type : variable.type, nullptr, [&](Leaf&& leaf) {
    InterfaceVariable& entry = list.emplace_back(InterfaceVariable{std::move(leaf.resource)});
    if (location >= 0)
      entry.location = location + static_cast<int32_t>(is_attribute ? leaf.vector : leaf.slot % registers);
    entry.stages.set(stage);
    entry.index = is_color ? qualifiers.index : -1;
    entry.component = component_of(qualifiers);
    entry.patch = qualifiers.patch;
    entry.location_stride = is_attribute ? entry.type->slots : register_count(entry.type);
    if (over_vertices && leaf.type == variable.type) entry.location_stride = 0;
  });
}

/// How many members of its block are declared before one of `all`.
ptrdiff_t member_position(const std::vector<OpenVarying>& all, const OpenVarying& varying) {
  if (!varying.in_block) return 0;
  const std::string_view block = std::string_view(varying.name).substr(0, varying.name.find('.') + 1);
  return std::count_if(all.data(), &varying, [&](const OpenVarying& other) { return other.name.starts_with(block); });
}

bool are_same(const OpenVarying& output, const OpenVarying& input) {
  const Qualifiers& from = output.qualifiers;
  const Qualifiers& to = input.qualifiers;
  const bool is_named = to.location < 0 || input.in_block;
  return from.location == to.location && (!is_named || output.name == input.name) &&
         output.in_block == input.in_block && have_same_members(output.type, input.type, same_shape) &&
         have_same_precisions(output.type, input.type) && from.patch == to.patch && from.precision == to.precision &&
         interpolation_of(from) == interpolation_of(to);
}

}  // namespace

void describe_end(Linker& linker, const Shader& shader, Mode mode) {
  Program& program = linker.program;
  const bool is_input = mode == Mode::shader_in;
  const bool has_varyings = shader.stage != (is_input ? Stage::vertex : Stage::fragment);
  const int32_t most = linker.support.limits.max_varying_components;
  for (const Variable* variable : shader.globals) {
    if (variable->mode != mode && !(is_input && variable->mode == Mode::system_value)) continue;
    if (variable->builtin == Builtin::sample_count) continue;  // To GLSL it is a uniform.
    const Type* type = vertex_type(shader.stage, *variable);
    // All that faces another program is active. So is a colour that has a location.
    const bool is_open = linker.bindings.partial && has_varyings && variable->builtin == Builtin::none;
    if (!is_open && !is_used(*variable) && (is_input || variable->slot < 0)) continue;
    if (type->components > static_cast<uint32_t>(most)) continue;  // Either it fails the link, or it is dropped.
    list_variable(is_input ? program.inputs : program.outputs, shader.stage, *variable);
    if (!is_open) continue;
    (is_input ? program.open_inputs : program.open_outputs)
        .push_back({matching_name(*variable), type, variable->qualifiers, variable->block != nullptr});
  }
}

bool match_exactly(const Program& producer, const Program& consumer) {
  const auto is_given = [&](const OpenVarying& input) {
    return std::ranges::any_of(producer.open_outputs, [&](const OpenVarying& output) {
      return are_same(output, input) &&
             member_position(producer.open_outputs, output) == member_position(consumer.open_inputs, input);
    });
  };
  return producer.open_outputs.size() == consumer.open_inputs.size() &&
         std::ranges::all_of(consumer.open_inputs, is_given);
}

}  // namespace lp::glsl
