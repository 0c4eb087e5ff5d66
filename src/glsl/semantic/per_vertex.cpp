#include "glsl/semantic/per_vertex.h"

#include <algorithm>
#include <vector>

#include "glsl/semantic/interface.h"
#include "glsl/semantic/redeclarations.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

/// Extensions let gl_Layer and gl_ViewportIndex be listed too. They stay outside the block.
bool is_vertex_selector(Analyzer& an, const Field& field) {
  const Variable* known = an.env.stage == Stage::geometry ? nullptr : an.builtins.find(field.name);
  return known && known->type == field.type &&
         (known->builtin == Builtin::layer || known->builtin == Builtin::viewport_index);
}

/// Checks each member against the built-in one, and gives it its meaning.
const Type* with_meanings(Analyzer& an, const BlockRedeclaration& written) {
  const Type* whole = an.builtins.per_vertex_block();
  std::vector<Field> fields;
  for (size_t i = 0; i < written.sources.size(); ++i) {
    const Field& field = written.block->fields[i];
    const Location location = written.sources[i].location;
    const int position = whole->field_index(field.name);
    if (position < 0) {
      if (!is_vertex_selector(an, field)) an.error(location, "`{}` is not a member of gl_PerVertex", field.name);
      continue;
    }
    const Field& known = whole->fields[position];
    Variable member{.name = known.name, .type = known.type, .builtin = known.builtin};
    if (known.type->is_unsized() && field.type->is_array() && field.type->element == known.type->element) {
      resize(an, location, member, field.type);
    } else if (field.type != known.type) {
      an.error(location, "`{}` is a `{}`", known.name, known.type->name);
    }
    if (field.qualifiers.location >= 0) an.error(location, "`{}` cannot have a location", known.name);
    fields.push_back({known.name, member.type, field.qualifiers, known.builtin});
  }
  return block_type(whole->name, fields);
}

void redeclare_array(Analyzer& an, const BlockRedeclaration& written, const Type* block) {
  const std::string_view name = written.mode == Mode::shader_in ? "gl_in" : "gl_out";
  Variable* array = an.builtins.find(name);
  if (!array || !written.instance || written.instance->name != name)
    return an.env.error(written.location, "here gl_PerVertex can only be the block of `{}`", name);
  if (array->read || array->redeclared)
    return an.env.error(written.location, "`{}` can be redeclared only once, before it is used", name);
  array->redeclared = true;
  array->type = declared_type(an, block, *written.instance);
  if (array->type->is_array() && array->type->element != block)
    array->type = an.error(written.instance->location, "`{}` cannot be an array of arrays", name)->type;
  attach_block(*array, block, an.shader.arena);
  size_by_vertices(an, written.instance->location, *array);
}

void redeclare_outputs(Analyzer& an, const BlockRedeclaration& written, const Type* block) {
  if (written.instance) an.error(written.instance->location, "as an output, gl_PerVertex has no instance name");
  const Type* whole = an.builtins.per_vertex_block();
  const bool touched = std::ranges::any_of(an.shader.globals, [&](const Variable* variable) {
    return variable->mode == Mode::shader_out && (variable->read || variable->redeclared) &&
           whole->field_index(variable->name) >= 0;
  });
  if (touched)
    return an.env.error(written.location, "gl_PerVertex can be redeclared only once, before its members are used");
  an.per_vertex_outputs = block;
  for (size_t i = 0; i < block->fields.size(); ++i) {
    const Field& field = block->fields[i];
    Variable* output = an.builtins.find(field.name);
    if (!output || output->mode != Mode::shader_out) continue;
    output->type = field.type;
    output->qualifiers = field.qualifiers;
    output->redeclared = true;
    output->block = block;
    output->block_member = static_cast<int32_t>(i);
  }
}

/// Its members stay the separate variables that they were.
void redeclare_per_fragment(Analyzer& an, const BlockRedeclaration& written) {
  if (!an.env.require(written.location, "`gl_PerFragment`", "fs: 150+compat")) return;
  if (written.instance) an.error(written.instance->location, "gl_PerFragment has no instance name");
  for (size_t i = 0; i < written.sources.size(); ++i) {
    const Field& field = written.block->fields[i];
    const Location location = written.sources[i].location;
    Variable* input = an.builtins.find(field.name);
    if (!input || input->builtin < Builtin::front_color || input->builtin > Builtin::fog_frag_coord)
      return an.env.error(location, "`{}` is not a member of gl_PerFragment", field.name);
    if (input->type->is_unsized() && field.type->is_array() && field.type->element == input->type->element)
      resize(an, location, *input, field.type);
    if (input->type != field.type) an.error(location, "`{}` is a `{}`", input->name, input->type->name);
    input->qualifiers = field.qualifiers;
    input->redeclared = true;
  }
}

}  // namespace

void redeclare_builtin_block(Analyzer& an, const BlockRedeclaration& redeclaration) {
  if (redeclaration.block->is_error()) return;
  if (redeclaration.block->name == "gl_PerFragment") return redeclare_per_fragment(an, redeclaration);
  const Type* block = with_meanings(an, redeclaration);
  if (redeclaration.mode == Mode::shader_out && an.env.stage != Stage::tess_control) {
    redeclare_outputs(an, redeclaration, block);
  } else {
    redeclare_array(an, redeclaration, block);
  }
}

}  // namespace lp::glsl
