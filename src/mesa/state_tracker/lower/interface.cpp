#include "mesa/state_tracker/lower/interface.h"

#include <algorithm>

#include "mesa/state_tracker/lower/instructions.h"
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
    case Builtin::cull_distance: return {Semantic::cull_distance};
    case Builtin::clip_vertex: return {Semantic::clip_vertex};
    case Builtin::front_color: return {Semantic::color, 0};
    case Builtin::front_secondary_color: return {Semantic::color, 1};
    case Builtin::back_color: return {Semantic::back_color, 0};
    case Builtin::back_secondary_color: return {Semantic::back_color, 1};
    case Builtin::tex_coord: return {Semantic::texcoord};
    case Builtin::fog_frag_coord: return {Semantic::fog};
    case Builtin::primitive_id: return {Semantic::primitive_id};
    case Builtin::layer: return {Semantic::layer};
    case Builtin::viewport_index: return {Semantic::viewport_index};
    case Builtin::tess_level_outer: return {Semantic::tess_outer};
    case Builtin::tess_level_inner: return {Semantic::tess_inner};
    case Builtin::frag_color:
    case Builtin::frag_data: return {Semantic::color};
    case Builtin::secondary_frag_color:
    case Builtin::secondary_frag_data: return {Semantic::second_color};
    case Builtin::frag_depth: return {Semantic::depth};
    case Builtin::frag_stencil: return {Semantic::stencil};
    case Builtin::sample_mask: return {Semantic::sample_mask};
    default: return {Semantic::generic};
  }
}

namespace lower {

using glsl::Mode;
using glsl::Type;
using glsl::Variable;
using tgsi::Op;
using tgsi::Src;
using tgsi::SystemValue;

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

std::optional<SystemValue> system_value_of(Builtin builtin) {
  switch (builtin) {
    case Builtin::vertex_id: return SystemValue::vertex_id;
    case Builtin::instance_id: return SystemValue::instance_id;
    case Builtin::base_vertex: return SystemValue::base_vertex;
    case Builtin::base_instance: return SystemValue::base_instance;
    case Builtin::draw_id: return SystemValue::draw_id;
    case Builtin::primitive_id: return SystemValue::primitive_id;
    case Builtin::invocation_id: return SystemValue::invocation_id;
    case Builtin::patch_vertices: return SystemValue::patch_vertices;
    case Builtin::tess_coord: return SystemValue::tess_coord;
    case Builtin::frag_coord: return SystemValue::frag_coord;
    case Builtin::front_facing: return SystemValue::front_facing;
    case Builtin::point_coord: return SystemValue::point_coord;
    case Builtin::layer: return SystemValue::layer;
    case Builtin::viewport_index: return SystemValue::viewport_index;
    case Builtin::sample_id: return SystemValue::sample_id;
    case Builtin::sample_position: return SystemValue::sample_position;
    case Builtin::sample_mask_in: return SystemValue::sample_mask;
    case Builtin::sample_count: return SystemValue::sample_count;
    case Builtin::helper_invocation: return SystemValue::helper_invocation;
    case Builtin::work_group_count: return SystemValue::group_count;
    case Builtin::work_group_id: return SystemValue::group_id;
    case Builtin::local_invocation_id: return SystemValue::local_id;
    case Builtin::local_invocation_index: return SystemValue::local_index;
    case Builtin::subgroup_invocation: return SystemValue::subgroup_lane;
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

Wiring::Spacing spacing_of(const Variable& variable, Semantic semantic) {
  switch (semantic) {
    case Semantic::attribute: return Wiring::Spacing::attributes;
    case Semantic::generic:
    case Semantic::patch:
      return variable.qualifiers.location < 0 ? Wiring::Spacing::packed : Wiring::Spacing::registers;
    case Semantic::clip_distance:
    case Semantic::cull_distance:
    case Semantic::tess_outer:
    case Semantic::tess_inner: return Wiring::Spacing::packed;
    default: return Wiring::Spacing::registers;
  }
}

Semantic user_semantic(const Variable& variable, glsl::Stage stage) {
  const bool is_input = variable.mode == Mode::shader_in;
  if (stage == glsl::Stage::vertex && is_input) return Semantic::attribute;
  if (stage == glsl::Stage::fragment && !is_input) {
    return variable.qualifiers.index == 1 ? Semantic::second_color : Semantic::color;
  }
  return variable.qualifiers.patch ? Semantic::patch : Semantic::generic;
}

void set_tessellation(tgsi::Properties& properties, const glsl::StageLayout& layout) {
  if (layout.input_primitive == glsl::Primitive::quads) properties.domain = tgsi::TessDomain::quads;
  if (layout.input_primitive == glsl::Primitive::isolines) properties.domain = tgsi::TessDomain::isolines;
  if (layout.spacing == glsl::Spacing::fractional_even) properties.spacing = tgsi::TessSpacing::fractional_even;
  if (layout.spacing == glsl::Spacing::fractional_odd) properties.spacing = tgsi::TessSpacing::fractional_odd;
  properties.clockwise = layout.winding == glsl::Winding::cw;
  properties.point_mode = layout.point_mode;
}

tgsi::Properties properties_of(const glsl::LinkedStage& stage) {
  const glsl::StageLayout& layout = stage.shader.layout;
  tgsi::Properties properties;
  switch (stage.shader.stage) {
    case glsl::Stage::vertex: break;
    case glsl::Stage::tess_control: properties.patch_vertices = uint8_t(layout.patch_vertices); break;
    case glsl::Stage::tess_evaluation: set_tessellation(properties, layout); break;
    case glsl::Stage::geometry:
      properties.input_primitive = primitive_of(layout.input_primitive);
      properties.output_primitive = primitive_of(layout.output_primitive);
      properties.max_vertices = uint16_t(layout.max_vertices);
      properties.invocations = uint8_t(std::max(layout.invocations, 1));
      break;
    case glsl::Stage::fragment:
      properties.origin_upper_left = layout.origin_upper_left;
      properties.pixel_center_integer = layout.pixel_center_integer;
      properties.early_fragment_tests = layout.early_fragment_tests;
      properties.post_depth_coverage = layout.post_depth_coverage;
      break;
    case glsl::Stage::compute:
      properties.group_width = uint16_t(layout.local_size[0]);
      properties.group_height = uint16_t(layout.local_size[1]);
      properties.group_depth = uint16_t(layout.local_size[2]);
      properties.shared_size = stage.shared_size;
      break;
  }
  return properties;
}

Src global_invocation_id(tgsi::Builder& b) {
  const tgsi::Properties& properties = b.properties();
  const Src size = b.immediate({properties.group_width, properties.group_height, properties.group_depth, 0});
  const Src corner = b.op(Op::imul, tgsi::Builder::system_value(SystemValue::group_id), size);
  return b.op(Op::iadd, corner, tgsi::Builder::system_value(SystemValue::local_id));
}

}  // namespace

bool is_coherent(const Variable& variable) {
  const auto marked = [](const auto& declared) {
    return (declared.qualifiers.memory & (glsl::memory::coherent | glsl::memory::is_volatile)) != 0;
  };
  return marked(variable) || std::ranges::any_of(variable.type->without_arrays()->fields, marked);
}

Interface::Interface(tgsi::Builder& b, Places& places, const glsl::LinkedStage& stage)
    : b_(b), places_(places), stage_(stage) {
  b.properties() = properties_of(stage);
}

std::optional<Place> Interface::declare(const Variable& global) {
  switch (global.mode) {
    case Mode::uniform: return global.layout ? in_buffer(global, Place::Kind::constant_buffer) : uniform(global);
    case Mode::buffer: return in_buffer(global, Place::Kind::storage_buffer);
    case Mode::shared:
      return Place{.kind = Place::Kind::shared_memory,
                   .type = global.type,
                   .offset = {uint32_t(global.slot)},
                   .layout = global.layout};
    case Mode::shader_in:
    case Mode::system_value:
      if (std::optional<Place> value = supplied(global)) return value;
      break;
    case Mode::shader_out:
      if (global.qualifiers.fetches) return framebuffer_colors(global);
      if (stage_.shader.stage != glsl::Stage::tess_control) return std::nullopt;
      break;
    default: return std::nullopt;
  }
  Place place = varying(global);
  places_.declare(place);
  return place;
}

// Uniforms and buffers

Place Interface::uniform(const Variable& variable) {
  const auto slot = uint32_t(variable.slot);
  if (variable.type->without_arrays()->is_counter()) {
    b_.storage_buffer(slot, {.coherent = true});
    return {.kind = Place::Kind::storage_buffer,
            .type = variable.type,
            .offset = {uint32_t(variable.qualifiers.offset)},
            .where = {{slot}}};
  }
  Place place = Place::in_registers(variable.type, {{.file = tgsi::File::constant, .index = slot}});
  place.sampler.fixed = uint32_t(variable.first_sampler);
  place.image.fixed = uint32_t(variable.first_image);
  uint32_t image = place.image.fixed;
  declare_images(variable.type, variable.qualifiers.format, image);
  return place;
}

void Interface::declare_images(const Type* type, glsl::ImageFormat format, uint32_t& slot) {
  if (!type->contains(glsl::BaseType::image)) return;
  if (type->is_image()) b_.image(slot++, image_of(type->sampler, format));
  for (uint32_t i = 0; i < type->length; ++i) declare_images(type->element, format, slot);
  for (const glsl::Field& field : type->fields) declare_images(field.type, field.qualifiers.format, slot);
}

Place Interface::in_buffer(const Variable& variable, Place::Kind kind) {
  const bool is_constant = kind == Place::Kind::constant_buffer;
  const uint32_t first = uint32_t(variable.slot) + (is_constant ? 1 : 0);
  const uint32_t count = variable.type->without_arrays()->is_block() ? variable.type->flat_length() : 1;
  const glsl::BufferLayout* layout = variable.layout;
  for (uint32_t buffer = first; buffer < first + count; ++buffer) {
    if (is_constant) {
      b_.declare_buffer(buffer, layout->offset + layout->size);
    } else {
      b_.storage_buffer(buffer, {is_coherent(variable)});
    }
  }
  return {.kind = kind, .type = variable.type, .offset = {layout->offset}, .where = {{first}}, .layout = layout};
}

// Inputs and outputs

Place Interface::varying(const Variable& variable) const {
  const glsl::Stage stage = stage_.shader.stage;
  tgsi::Varying first = varying_of(variable.builtin);
  uint32_t word = 4 * first.index;
  if (variable.builtin == Builtin::none) {
    first.semantic = user_semantic(variable, stage);
    word = 4 * uint32_t(variable.slot) + variable.component;
  }
  const bool is_input = variable.mode != Mode::shader_out;
  if (is_input && stage == glsl::Stage::fragment) {
    first.interpolation = interpolation_of(variable);
    first.location = location_of(variable);
  }
  return {.kind = Place::Kind::varying,
          .type = variable.type,
          .where = {{word}},
          .wiring = {.file = is_input ? tgsi::File::input : tgsi::File::output,
                     .varying = first,
                     .spacing = spacing_of(variable, first.semantic),
                     .upper_attributes = stage_.upper_attributes,
                     .spans_vertices = glsl::is_per_vertex(stage, variable)}};
}

std::optional<Place> Interface::supplied(const Variable& input) {
  if (input.builtin == Builtin::last_frag_data) return framebuffer_colors(input);
  if (input.builtin == Builtin::global_invocation_id) return Place::in_registers(input.type, global_invocation_id(b_));
  const std::optional<SystemValue> value = system_value_of(input.builtin);
  if (!value) return std::nullopt;
  const Src source = tgsi::Builder::system_value(*value);
  // System values cannot be indexed.
  return Place::in_registers(input.type, input.type->is_array() ? b_.op(Op::mov, source) : source);
}

/// Temporaries that start with the colours of the variable's draw buffers.
Place Interface::framebuffer_colors(const Variable& variable) {
  const auto first = uint32_t(std::max(variable.slot, 0));
  Slots colors;
  for (uint32_t i = 0; i < variable.type->slots; ++i) {
    colors.push_back(shifted(b_.op(Op::fbfetch, b_.imm_int(first + i)), variable.component, 0));
  }
  Place copy = places_.temporary(variable.type);
  places_.store(copy, colors);
  return copy;
}

void Interface::count_distances(const Variable& output) {
  if (output.builtin == Builtin::clip_distance) b_.properties().clip_distances = uint8_t(output.type->length);
  if (output.builtin == Builtin::cull_distance) b_.properties().cull_distances = uint8_t(output.type->length);
}

void Interface::declare_output(const Variable& output) {
  if (stage_.shader.stage == glsl::Stage::tess_control) return;
  places_.declare(varying(output));
  count_distances(output);
}

void Interface::write_output(const Variable& output, const Place& stand_in) {
  if (stand_in.kind == Place::Kind::varying) return;
  Slots slots = places_.load(stand_in);
  // A draw buffer that is never written is left alone. A geometry shader may still write what it has emitted.
  for (Src& slot : slots) {
    if (stage_.shader.stage != glsl::Stage::geometry && !places_.was_stored(slot.reg)) slot = {};
  }
  places_.store(varying(output), slots);
  count_distances(output);
  if (output.builtin == Builtin::frag_color) b_.properties().color0_writes_all = true;
}

void Interface::pass_edge_flag() {
  const Src flag = b_.attribute(slot_edge_flag);
  b_.mov(b_.output(Semantic::edge_flag).masked(tgsi::mask_x), flag);
}

}  // namespace lower
}  // namespace lp::gl
