#include "mesa/legacy/assembly/bindings.h"

#include <fmt/core.h>

#include "mesa/context/limits.h"
#include "mesa/legacy/assembly/resources.h"
#include "mesa/vertex/attributes.h"

// The grammars are in section 2.14.2 of ARB_vertex_program and section 3.11.2 of ARB_fragment_program.

namespace lp::gl::assembly {

using tgsi::Semantic;
using tgsi::Stage;

namespace {

struct Choice {
  std::string_view word;
  StateName name;
};

StateName member(Lexer& lexer, std::initializer_list<Choice> choices) {
  for (const Choice& choice : choices) {
    if (lexer.accept_member(choice.word)) return choice.name;
  }
  lexer.accept(".");
  lexer.expected(fmt::format("a property such as '{}'", choices.begin()->word));
}

/// 1 for `second`; 0 for `first` or neither.
uint8_t optional_member(Lexer& lexer, std::string_view first, std::string_view second) {
  return !lexer.accept_member(first) && lexer.accept_member(second) ? 1 : 0;
}
uint8_t face(Lexer& lexer) { return optional_member(lexer, "front", "back"); }
uint8_t color_type(Lexer& lexer) { return optional_member(lexer, "primary", "secondary"); }

uint8_t light_number(Lexer& lexer) { return uint8_t(lexer.subscript(limits::lights)); }
uint8_t texture_coords(Lexer& lexer) { return uint8_t(lexer.optional_subscript(limits::texture_coords)); }

struct Range {
  unsigned first;
  unsigned last;
};

Range range(Lexer& lexer, unsigned limit, bool several) {
  lexer.expect("[");
  const unsigned first = lexer.index(limit);
  const unsigned last = several && lexer.accept("..") ? lexer.index(limit) : first;
  if (last < first) lexer.fail("the range is backwards");
  lexer.expect("]");
  return {first, last};
}

StateVariable matrix_name(Lexer& lexer) {
  using enum StateName;
  const StateName name = member(lexer, {{"modelview", modelview},
                                        {"projection", projection},
                                        {"mvp", modelview_projection},
                                        {"texture", texture_matrix},
                                        {"program", program_matrix}});
  switch (name) {
    case modelview: return {name, uint8_t(lexer.optional_subscript(1))};
    case texture_matrix: return {name, texture_coords(lexer)};
    case program_matrix: return {name, uint8_t(lexer.subscript(max_program_matrices))};
    default: return {name};
  }
}

std::vector<Parameter> matrix_rows(Lexer& lexer, bool several) {
  StateVariable row = matrix_name(lexer);
  const bool both = lexer.accept_member("invtrans");
  row.inverse = both || lexer.accept_member("inverse");
  // State variables are columns, so the rows of a matrix are those of its transpose.
  row.transpose = !(both || (!row.inverse && lexer.accept_member("transpose")));
  const bool has_rows = lexer.accept_member("row");
  if (!has_rows && !several) lexer.expected("'.row'");
  const Range rows = has_rows ? range(lexer, 4, several) : Range{0, 3};
  std::vector<Parameter> parameters;
  for (row.part = uint8_t(rows.first); row.part <= rows.last; ++row.part) parameters.emplace_back(row);
  return parameters;
}

StateVariable light_state(Lexer& lexer) {
  using enum StateName;
  const uint8_t light = light_number(lexer);
  if (lexer.accept_member("spot")) return {member(lexer, {{"direction", light_spot}}), light};
  return {member(lexer, {{"ambient", light_ambient},
                         {"diffuse", light_diffuse},
                         {"specular", light_specular},
                         {"position", light_position},
                         {"attenuation", light_attenuation},
                         {"half", light_half_vector}}),
          light};
}

StateVariable texgen_state(Lexer& lexer) {
  const uint8_t unit = texture_coords(lexer);
  const StateName name = member(lexer, {{"eye", StateName::eye_plane}, {"object", StateName::object_plane}});
  for (uint8_t part = 0; const std::string_view coordinate : {"s", "t", "r", "q"}) {
    if (lexer.accept_member(coordinate)) return {name, unit, part};
    ++part;
  }
  lexer.expected("a texture coordinate");
}

StateVariable vector_state(Lexer& lexer, Stage stage) {
  using enum StateName;
  if (lexer.accept_member("material")) {
    const uint8_t side = face(lexer);
    return {member(lexer, {{"ambient", material_ambient},
                           {"diffuse", material_diffuse},
                           {"specular", material_specular},
                           {"emission", material_emission},
                           {"shininess", material_shininess}}),
            side};
  }
  if (lexer.accept_member("light")) return light_state(lexer);
  if (lexer.accept_member("lightmodel")) {
    if (lexer.accept_member("ambient")) return {light_model_ambient};
    const uint8_t side = face(lexer);
    return {member(lexer, {{"scenecolor", scene_color}}), side};
  }
  if (lexer.accept_member("lightprod")) {
    const uint8_t light = light_number(lexer);
    const uint8_t side = face(lexer);
    return {member(lexer, {{"ambient", product_ambient}, {"diffuse", product_diffuse}, {"specular", product_specular}}),
            light, side};
  }
  if (lexer.accept_member("fog")) return {member(lexer, {{"color", fog_color}, {"params", fog_parameters}})};
  if (stage == Stage::vertex) {
    if (lexer.accept_member("texgen")) return texgen_state(lexer);
    if (lexer.accept_member("point"))
      return {member(lexer, {{"size", point_size}, {"attenuation", point_attenuation}})};
    if (lexer.accept_member("clip")) {
      const auto plane = uint8_t(lexer.subscript(limits::clip_planes));
      return {member(lexer, {{"plane", clip_plane}}), plane};
    }
  } else {
    if (lexer.accept_member("depth")) return {member(lexer, {{"range", depth_range}})};
    if (lexer.accept_member("texenv")) {
      const auto unit = uint8_t(lexer.optional_subscript(limits::fixed_texture_units));
      return {member(lexer, {{"color", texture_env_color}}), unit};
    }
  }
  lexer.expected("state that this kind of program can read");
}

std::vector<Parameter> program_parameters(Lexer& lexer, Stage stage, bool several) {
  const StateName name = member(lexer, {{"env", StateName::program_env}, {"local", StateName::program_local}});
  const Range indices =
      range(lexer, name == StateName::program_env ? max_env_parameters : max_local_parameters, several);
  std::vector<Parameter> parameters;
  for (unsigned i = indices.first; i <= indices.last; ++i) {
    parameters.emplace_back(StateVariable{name, uint16_t(i), uint8_t(stage == Stage::fragment ? 1 : 0)});
  }
  return parameters;
}

float signed_number(Lexer& lexer) { return lexer.accept_sign() ? -lexer.number() : lexer.number(); }

pipe::Vec4 literal(Lexer& lexer) {
  if (!lexer.accept("{")) {
    const float scalar = signed_number(lexer);
    return {scalar, scalar, scalar, scalar};
  }
  pipe::Vec4 vector{signed_number(lexer), 0, 0, 1};
  for (size_t i = 1; i < vector.size() && lexer.accept(","); ++i) vector[i] = signed_number(lexer);
  lexer.expect("}");
  return vector;
}

unsigned vertex_slot(Lexer& lexer) {
  if (lexer.accept_member("position")) return slot_generic0;
  if (lexer.accept_member("normal")) return slot_normal;
  if (lexer.accept_member("color")) return slot_color + color_type(lexer);
  if (lexer.accept_member("fogcoord")) return slot_fog_coord;
  if (lexer.accept_member("texcoord")) return slot_texcoord0 + texture_coords(lexer);
  if (lexer.accept_member("attrib")) return slot_generic0 + lexer.subscript(limits::vertex_attribs);
  lexer.expected("a vertex attribute");
}

}  // namespace

std::vector<Parameter> parse_parameters(Lexer& lexer, Stage stage, bool several) {
  if (lexer.accept("program")) return program_parameters(lexer, stage, several);
  if (!lexer.accept("state")) return {literal(lexer)};
  if (lexer.accept_member("matrix")) return matrix_rows(lexer, several);
  return {vector_state(lexer, stage)};
}

tgsi::Varying parse_attribute(Lexer& lexer, Stage stage) {
  lexer.expect(stage == Stage::vertex ? "vertex" : "fragment");
  if (stage == Stage::vertex) return {Semantic::attribute, uint8_t(vertex_slot(lexer))};
  if (lexer.accept_member("color")) return {Semantic::color, color_type(lexer), tgsi::Interpolation::color};
  if (lexer.accept_member("texcoord")) return {Semantic::texcoord, texture_coords(lexer)};
  if (lexer.accept_member("fogcoord")) return {Semantic::fog};
  if (lexer.accept_member("position")) return {Semantic::position};
  lexer.expected("a fragment attribute");
}

tgsi::Varying parse_result(Lexer& lexer, Stage stage, bool draw_buffers) {
  lexer.expect("result");
  if (stage == Stage::fragment) {
    if (lexer.accept_member("depth")) return {Semantic::depth};
    if (!lexer.accept_member("color")) lexer.expected("'.color' or '.depth'");
    return {Semantic::color, uint8_t(draw_buffers ? lexer.optional_subscript(limits::draw_buffers) : 0)};
  }
  if (lexer.accept_member("position")) return {Semantic::position};
  if (lexer.accept_member("color"))
    return {face(lexer) == 0 ? Semantic::color : Semantic::back_color, color_type(lexer)};
  if (lexer.accept_member("fogcoord")) return {Semantic::fog};
  if (lexer.accept_member("pointsize")) return {Semantic::point_size};
  if (lexer.accept_member("texcoord")) return {Semantic::texcoord, texture_coords(lexer)};
  lexer.expected("a vertex result");
}

}  // namespace lp::gl::assembly
