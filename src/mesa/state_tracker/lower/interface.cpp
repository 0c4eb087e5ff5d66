#include "mesa/state_tracker/lower/interface.h"

#include <algorithm>

#include "mesa/state_tracker/lower/lower.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl {

using glsl::Builtin;
using tgsi::Semantic;

tgsi::Varying varying_of(Builtin builtin) {
  if (builtin >= Builtin::multi_tex_coord0 && builtin <= Builtin::multi_tex_coord7) {
    return {Semantic::attribute, uint8_t(slot_texcoord0 + unsigned(builtin) - unsigned(Builtin::multi_tex_coord0))};
  }
  switch (builtin) {
    case Builtin::vertex: return {Semantic::attribute, slot_generic0};
    case Builtin::normal: return {Semantic::attribute, slot_normal};
    case Builtin::color_attribute: return {Semantic::attribute, slot_color};
    case Builtin::secondary_color_attribute: return {Semantic::attribute, slot_secondary_color};
    case Builtin::fog_coord: return {Semantic::attribute, slot_fog_coord};
    case Builtin::position: return {Semantic::position};
    case Builtin::point_size: return {Semantic::point_size};
    case Builtin::clip_distance: return {Semantic::clip_distance};
    case Builtin::clip_vertex: return {Semantic::clip_vertex};
    case Builtin::front_color: return {Semantic::color, 0};
    case Builtin::front_secondary_color: return {Semantic::color, 1};
    case Builtin::back_color: return {Semantic::back_color, 0};
    case Builtin::back_secondary_color: return {Semantic::back_color, 1};
    case Builtin::tex_coord: return {Semantic::texcoord};
    case Builtin::fog_frag_coord: return {Semantic::fog};
    case Builtin::primitive_id: return {Semantic::primitive_id};
    case Builtin::layer: return {Semantic::layer};
    case Builtin::frag_color:
    case Builtin::frag_data: return {Semantic::color};
    case Builtin::secondary_frag_color:
    case Builtin::secondary_frag_data: return {Semantic::second_color};
    case Builtin::frag_depth: return {Semantic::depth};
    case Builtin::frag_stencil: return {Semantic::stencil};
    default: return {Semantic::generic};
  }
}

namespace lower {

using glsl::Type;
using glsl::Variable;
using tgsi::Src;

namespace {

tgsi::Primitive primitive_of(glsl::Primitive primitive) {
  switch (primitive) {
    case glsl::Primitive::points: return tgsi::Primitive::points;
    case glsl::Primitive::lines: return tgsi::Primitive::lines;
    case glsl::Primitive::lines_adjacency: return tgsi::Primitive::lines_adjacency;
    case glsl::Primitive::triangles_adjacency: return tgsi::Primitive::triangles_adjacency;
    case glsl::Primitive::line_strip: return tgsi::Primitive::line_strip;
    case glsl::Primitive::triangle_strip: return tgsi::Primitive::triangle_strip;
    default: return tgsi::Primitive::triangles;
  }
}

std::optional<tgsi::SystemValue> system_value_of(Builtin builtin) {
  switch (builtin) {
    case Builtin::vertex_id: return tgsi::SystemValue::vertex_id;
    case Builtin::instance_id: return tgsi::SystemValue::instance_id;
    case Builtin::primitive_id: return tgsi::SystemValue::primitive_id;
    case Builtin::frag_coord: return tgsi::SystemValue::frag_coord;
    case Builtin::front_facing: return tgsi::SystemValue::front_facing;
    case Builtin::point_coord: return tgsi::SystemValue::point_coord;
    default: return std::nullopt;
  }
}

tgsi::Interpolation interpolation_of(const Variable& input) {
  switch (input.qualifiers.interpolation) {
    case glsl::Interpolation::flat: return tgsi::Interpolation::flat;
    case glsl::Interpolation::noperspective: return tgsi::Interpolation::linear;
    case glsl::Interpolation::smooth: return tgsi::Interpolation::perspective;
    default:
      if (input.type->is_integer()) return tgsi::Interpolation::flat;
      return varying_of(input.builtin).semantic == Semantic::color ? tgsi::Interpolation::color
                                                                   : tgsi::Interpolation::perspective;
  }
}

tgsi::Location location_of(const Variable& input) {
  switch (input.qualifiers.sampling) {
    case glsl::Sampling::centroid: return tgsi::Location::centroid;
    case glsl::Sampling::sample: return tgsi::Location::sample;
    default: return tgsi::Location::center;
  }
}

/// The components of one slot of a variable that lie in one register.
struct Piece {
  uint32_t slot;
  unsigned first_row;
  unsigned rows;
  tgsi::Varying varying;
  unsigned first_component;
};

/// `type` is that of one vertex.
std::vector<Piece> pieces_of(const Variable& variable, const Type* type, tgsi::Stage stage) {
  tgsi::Varying first = varying_of(variable.builtin);
  unsigned scalar = 0;
  if (variable.builtin == Builtin::none) {
    const bool is_input = variable.mode == glsl::Mode::shader_in;
    if (stage == tgsi::Stage::vertex && is_input) first.semantic = Semantic::attribute;
    if (stage == tgsi::Stage::fragment && !is_input) {
      first.semantic = variable.qualifiers.index == 1 ? Semantic::second_color : Semantic::color;
    }
    scalar = 4 * unsigned(variable.slot) + variable.component;
  }
  const bool packed = first.semantic == Semantic::generic || first.semantic == Semantic::clip_distance;

  std::vector<Piece> pieces;
  for (uint32_t slot = 0; const Type* slot_type : slot_types(type)) {
    for (unsigned row = 0; row < slot_type->rows;) {
      const unsigned rows = std::min(slot_type->rows - row, 4 - scalar % 4);
      pieces.push_back({slot, row, rows, {first.semantic, uint8_t(first.index + scalar / 4)}, scalar % 4});
      row += rows;
      scalar += packed ? rows : 4;
    }
    ++slot;
  }
  return pieces;
}

/// Has component `from` of `source` at `to`, and the others in their order around it.
Src shifted(const Src& source, unsigned from, unsigned to) {
  const unsigned by = from - to;
  return source.swizzled(by % 4, (by + 1) % 4, (by + 2) % 4, (by + 3) % 4);
}

Src declare_input(tgsi::Builder& b, const Variable& input, const Piece& piece) {
  const tgsi::Varying& varying = piece.varying;
  const Src source = b.shader().stage == tgsi::Stage::fragment
                         ? b.input(varying.semantic, varying.index, interpolation_of(input), location_of(input))
                         : b.input(varying.semantic, varying.index);
  return shifted(source, piece.first_component, piece.first_row);
}

}  // namespace

tgsi::Properties properties_of(const glsl::Shader& shader) {
  tgsi::Properties properties{.origin_upper_left = shader.layout.origin_upper_left,
                              .pixel_center_integer = shader.layout.pixel_center_integer};
  if (shader.stage == glsl::Stage::geometry) {
    properties.input_primitive = primitive_of(shader.layout.input_primitive);
    properties.output_primitive = primitive_of(shader.layout.output_primitive);
    properties.max_vertices = uint16_t(shader.layout.max_vertices);
  }
  return properties;
}

Place uniform_place(tgsi::Builder& b, const Variable& uniform) {
  const auto slot = uint32_t(uniform.slot);
  if (uniform.layout) {
    const uint32_t buffers = uniform.type->is_array() && uniform.type->element->is_block() ? uniform.type->length : 1;
    for (uint32_t i = 0; i < buffers; ++i)
      b.declare_buffer(1 + slot + i, uniform.layout->offset + uniform.layout->size);
    return {.kind = Place::Kind::buffer,
            .type = uniform.type,
            .offset = {uniform.layout->offset},
            .buffer = {1 + slot},
            .layout = uniform.layout};
  }
  Place place = Place::in_registers(uniform.type, {{.file = tgsi::File::constant, .index = slot}});
  if (uniform.type->has_opaque) place.units = {uint32_t(uniform.first_sampler)};
  return place;
}

Place input_place(tgsi::Builder& b, Places& places, const Variable& input) {
  if (const std::optional<tgsi::SystemValue> value = system_value_of(input.builtin)) {
    return Place::in_registers(input.type, tgsi::Builder::system_value(*value));
  }
  const bool per_vertex = b.shader().stage == tgsi::Stage::geometry;
  const Type* type = per_vertex ? input.type->element : input.type;
  const std::vector<Piece> pieces = pieces_of(input, type, b.shader().stage);
  if (!per_vertex && pieces.size() == 1) return Place::in_registers(type, declare_input(b, input, pieces[0]));

  Place copy = places.temporary(input.type);
  for (uint32_t vertex = 0; vertex < (per_vertex ? input.type->length : 1); ++vertex) {
    for (const Piece& piece : pieces) {
      Src source = declare_input(b, input, piece);
      source.reg.vertex = uint8_t(vertex);
      tgsi::Dst dst{copy.first.reg, tgsi::ComponentMask(mask_of(piece.rows) << piece.first_row)};
      dst.reg.index += vertex * type->slots + piece.slot;
      b.mov(dst, source);
    }
  }
  return copy;
}

void declare_output(tgsi::Builder& b, const Variable& output) {
  for (const Piece& piece : pieces_of(output, output.type, b.shader().stage)) {
    b.output(piece.varying.semantic, piece.varying.index);
  }
  if (output.builtin == Builtin::clip_distance) b.properties().clip_distances = uint8_t(output.type->length);
}

void write_output(tgsi::Builder& b, Places& places, const Variable& output, const Place& place) {
  const tgsi::Stage stage = b.shader().stage;
  const Slots slots = places.load(place);
  for (const Piece& piece : pieces_of(output, output.type, stage)) {
    // A draw buffer that is never written is left alone. A geometry shader may still write what it has emitted.
    if (stage != tgsi::Stage::geometry && !places.was_stored(slots[piece.slot].reg)) continue;
    const tgsi::Dst dst = b.output(piece.varying.semantic, piece.varying.index);
    b.mov(dst.masked(mask_of(piece.rows) << piece.first_component),
          shifted(slots[piece.slot], piece.first_row, piece.first_component));
  }
  if (output.builtin == Builtin::clip_distance) b.properties().clip_distances = uint8_t(output.type->length);
  if (output.builtin == Builtin::frag_color) b.properties().color0_writes_all = true;
}

void pass_edge_flag(tgsi::Builder& b) {
  const Src flag = b.attribute(slot_edge_flag);
  b.mov(b.output(Semantic::edge_flag).masked(tgsi::mask_x), flag);
}

}  // namespace lower
}  // namespace lp::gl
