// Rules about the built-in variables that shaders name, whether or not `main` reaches the code that does.

#include <algorithm>

#include "glsl/link/linker.h"
#include "glsl/visit.h"

namespace lp::glsl {
namespace {

using Shaders = std::span<const Shader* const>;

Shaders shaders_of(const Linker& linker, Stage stage) { return linker.shaders[static_cast<unsigned>(stage)]; }

const Variable* find_builtin(const Shader& shader, Builtin builtin) {
  const auto found = std::ranges::find(shader.globals, builtin, &Variable::builtin);
  return found == shader.globals.end() ? nullptr : *found;
}

bool writes(Shaders shaders, Builtin builtin) {
  for (const Shader* shader : shaders) {
    for (const Variable* variable : shader->globals) {
      if (variable->builtin == builtin && variable->mode == Mode::shader_out && variable->written) return true;
    }
  }
  return false;
}

void check_vertex_outputs(Linker& linker) {
  const Shaders vertex = shaders_of(linker, Stage::vertex);
  if (!vertex.empty() && !linker.language.at_least(140, 100) && !writes(vertex, Builtin::position)) {
    linker.error("the vertex shader does not write gl_Position");
  }
  for (const Stage stage : {Stage::vertex, Stage::tess_evaluation, Stage::geometry}) {
    const Shaders shaders = shaders_of(linker, stage);
    if (!writes(shaders, Builtin::clip_vertex)) continue;
    if (writes(shaders, Builtin::clip_distance) || writes(shaders, Builtin::cull_distance)) {
      linker.error("the {} shader writes both gl_ClipVertex and gl_ClipDistance or gl_CullDistance", stage_name(stage));
    }
  }
}

/// GLSL 4.60, 4.4.2.4: once any shader gives gl_FragDepth a layout, all that write it must give it the same.
void check_frag_depth(Linker& linker) {
  const Shader* first = nullptr;
  for (const Shader* shader : shaders_of(linker, Stage::fragment)) {
    const Variable* own = find_builtin(*shader, Builtin::frag_depth);
    if (shader->layout.depth == DepthLayout::none && !(own && own->written)) continue;
    if (!first) first = shader;
    if (shader->layout.depth != first->layout.depth) {
      return linker.error("the fragment shaders do not all redeclare gl_FragDepth in the same way");
    }
  }
}

/// GLSL 4.60, 8.13: there are several streams only for points.
void check_streams(Linker& linker) {
  const Shaders geometry = shaders_of(linker, Stage::geometry);
  const bool emits_points = std::ranges::any_of(
      geometry, [](const Shader* each) { return each->layout.output_primitive == Primitive::points; });
  const auto check = [&](Statement& statement) {
    const auto* jump = statement.as<Jump>();
    const Constant* stream =
        jump && jump->jump >= JumpKind::emit_vertex && jump->value ? jump->value->as<Constant>() : nullptr;
    if (!stream || stream->values[0].i == 0 || linker.failed) return;
    if (stream->values[0].u >= static_cast<uint32_t>(linker.support.limits.max_vertex_streams)) {
      linker.error("there is no vertex stream {}", stream->values[0].i);
    } else if (!emits_points) {
      linker.error("the geometry shader uses stream {}, but does not emit points", stream->values[0].i);
    }
  };
  for (const Shader* shader : geometry) {
    for (const Function* function : shader->functions) for_each_statement(function->body, check);
  }
}

void check_fragment_outputs(Linker& linker) {
  const Shaders fragment = shaders_of(linker, Stage::fragment);
  if (writes(fragment, Builtin::frag_color) + writes(fragment, Builtin::frag_data) + writes(fragment, Builtin::none) >
      1) {
    linker.error("the fragment shader writes more than one of gl_FragColor, gl_FragData and outputs of its own");
  }
}

/// GLSL 1.50, 4.3.8.1: once any shader redeclares gl_FragCoord, all that use it must do so in the same way.
void check_frag_coord(Linker& linker) {
  const Shader* first = nullptr;
  for (const Shader* shader : shaders_of(linker, Stage::fragment)) {
    const Variable* own = find_builtin(*shader, Builtin::frag_coord);
    if (!own) continue;
    if (!first) first = shader;
    if (own->redeclared != find_builtin(*first, Builtin::frag_coord)->redeclared ||
        shader->layout.origin_upper_left != first->layout.origin_upper_left ||
        shader->layout.pixel_center_integer != first->layout.pixel_center_integer) {
      return linker.error("the fragment shaders do not all redeclare gl_FragCoord in the same way");
    }
  }
}

/// GLSL ES 1.00, 4.6.4.
void check_builtin_invariance(Linker& linker) {
  if (!linker.language.es || linker.language.version != 100) return;
  const auto is_invariant = [&](Stage stage, Builtin builtin) {
    return std::ranges::any_of(shaders_of(linker, stage), [&](const Shader* shader) {
      const Variable* variable = find_builtin(*shader, builtin);
      return (variable && variable->qualifiers.invariant) || (stage == Stage::vertex && shader->layout.all_invariant);
    });
  };
  if (is_invariant(Stage::fragment, Builtin::frag_coord) && !is_invariant(Stage::vertex, Builtin::position)) {
    linker.error("gl_FragCoord is invariant, but gl_Position is not");
  }
  if (is_invariant(Stage::fragment, Builtin::point_coord) && !is_invariant(Stage::vertex, Builtin::point_size)) {
    linker.error("gl_PointCoord is invariant, but gl_PointSize is not");
  }
}

/// Adds how each shader that uses gl_PerVertex on one side has redeclared it; null if it has not.
void list_per_vertex(Shaders shaders, Mode mode, std::vector<const Type*>& declarations) {
  for (const Shader* shader : shaders) {
    for (const Variable* variable : shader->globals) {
      if (variable->mode != mode) continue;
      if (variable->builtin == Builtin::per_vertex) {
        declarations.push_back(variable->redeclared ? variable->block : nullptr);
      } else if (is_in_per_vertex(variable->builtin)) {
        declarations.push_back(variable->block);
      }
    }
  }
}

/// GLSL 4.10, 7.1: the shaders that use one side of a built-in block must all redeclare it in the same way.
void check_per_vertex(Linker& linker, Shaders producers, Shaders consumers) {
  std::vector<const Type*> declarations;
  list_per_vertex(producers, Mode::shader_out, declarations);
  list_per_vertex(consumers, Mode::shader_in, declarations);
  // Section 7.4.1 of OpenGL 4.6 asks this of every separable program, but those of one stage often get away without.
  const bool must_redeclare =
      linker.bindings.separable && linker.language.version >= 150 && !producers.empty() && !consumers.empty();
  if (must_redeclare && std::ranges::count(declarations, nullptr) > 0) {
    return linker.error("the shaders of a separable program must redeclare gl_PerVertex before they use it");
  }
  const auto differ = [](const Type* a, const Type* b) {
    return a && b ? !std::ranges::equal(a->fields, b->fields, {}, &Field::name, &Field::name) : a != b;
  };
  if (std::ranges::adjacent_find(declarations, differ) != declarations.end()) {
    linker.error("the shaders that use gl_PerVertex do not all redeclare it in the same way");
  }
}

}  // namespace

void check_static_uses(Linker& linker) {
  check_vertex_outputs(linker);
  check_fragment_outputs(linker);
  check_frag_coord(linker);
  check_frag_depth(linker);
  check_streams(linker);
  check_builtin_invariance(linker);
  if (linker.language.es || linker.from_spirv) return;
  Shaders previous;
  for (const Stage stage : {Stage::vertex, Stage::tess_control, Stage::tess_evaluation, Stage::geometry}) {
    if (shaders_of(linker, stage).empty()) continue;
    check_per_vertex(linker, previous, shaders_of(linker, stage));
    previous = shaders_of(linker, stage);
  }
  check_per_vertex(linker, previous, {});
}

}  // namespace lp::glsl
