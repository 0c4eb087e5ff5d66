// The vertex arrays of fixed function: GL 2.1 section 2.8.
#include <algorithm>

#include "mesa/immediate_api.h"
#include "mesa/legacy/fixed/commands.h"
#include "mesa/legacy/immediate/commands.h"

namespace lp::gl {
namespace {

using enum pipe::VertexType;
using Types = EnumSet<pipe::VertexType>;

constexpr Types real_types{f16, f32, f64};
constexpr Types packed_types{i10_10_10_2, u10_10_10_2};
constexpr Types coordinate_types = real_types | packed_types | Types{i16, i32};
constexpr Types color_types = coordinate_types | Types{i8, u8, u16, u32};
constexpr Types es_types{fixed, f32};
constexpr Types es_coordinate_types = es_types | Types{i8, i16};
constexpr auto normalized = pipe::VertexConversion::normalized;

struct ClientArray {
  GLenum name;
  Slot slot;
  ArrayRules desktop_rules;  ///< No types, if the API has no such array.
  ArrayRules es_rules;

  const ArrayRules& rules(const Context& ctx) const { return ctx.is_es() ? es_rules : desktop_rules; }
};

constexpr std::array client_arrays = std::to_array<ClientArray>({
    {GL_VERTEX_ARRAY, slot_position_array, {2, 4, false, coordinate_types}, {2, 4, false, es_coordinate_types}},
    {GL_NORMAL_ARRAY,
     slot_normal,
     {3, 3, false, coordinate_types | Types{i8}, normalized},
     {3, 3, false, es_coordinate_types, normalized}},
    {GL_COLOR_ARRAY,
     slot_color,
     {3, 4, true, color_types, normalized},
     {4, 4, false, es_types | Types{u8}, normalized}},
    {GL_TEXTURE_COORD_ARRAY, slot_texcoord0, {1, 4, false, coordinate_types}, {2, 4, false, es_coordinate_types}},
    {GL_SECONDARY_COLOR_ARRAY, slot_secondary_color, {3, 4, true, color_types, normalized}, {}},
    {GL_FOG_COORD_ARRAY, slot_fog_coord, {1, 1, false, real_types}, {}},
    {GL_INDEX_ARRAY, slot_color_index, {1, 1, false, {u8, i16, i32, f32, f64}}, {}},
    {GL_EDGE_FLAG_ARRAY, slot_edge_flag, {1, 1, false, {u8}}, {}},
    {GL_POINT_SIZE_ARRAY_OES, slot_point_size, {}, {1, 1, false, es_types}},
});

const ClientArray* find_client_array(GLenum name) { return std::ranges::find(client_arrays, name, &ClientArray::name); }

/// A format of glInterleavedArrays: how many components each part has. They come in this order.
struct Interleaving {
  GLenum name;
  GLint texcoord;
  GLint color;
  GLenum color_type;
  GLint normal;
  GLint position;
};

constexpr std::array interleavings = std::to_array<Interleaving>({
    {GL_V2F, 0, 0, GL_FLOAT, 0, 2},
    {GL_V3F, 0, 0, GL_FLOAT, 0, 3},
    {GL_C4UB_V2F, 0, 4, GL_UNSIGNED_BYTE, 0, 2},
    {GL_C4UB_V3F, 0, 4, GL_UNSIGNED_BYTE, 0, 3},
    {GL_C3F_V3F, 0, 3, GL_FLOAT, 0, 3},
    {GL_N3F_V3F, 0, 0, GL_FLOAT, 3, 3},
    {GL_C4F_N3F_V3F, 0, 4, GL_FLOAT, 3, 3},
    {GL_T2F_V3F, 2, 0, GL_FLOAT, 0, 3},
    {GL_T4F_V4F, 4, 0, GL_FLOAT, 0, 4},
    {GL_T2F_C4UB_V3F, 2, 4, GL_UNSIGNED_BYTE, 0, 3},
    {GL_T2F_C3F_V3F, 2, 3, GL_FLOAT, 0, 3},
    {GL_T2F_N3F_V3F, 2, 0, GL_FLOAT, 3, 3},
    {GL_T2F_C4F_N3F_V3F, 2, 4, GL_FLOAT, 3, 3},
    {GL_T4F_C4F_N3F_V4F, 4, 4, GL_FLOAT, 3, 4},
});

GLsizei part_bytes(GLint size, GLenum type) { return type == GL_FLOAT ? 4 * size : size; }

void set_from_array(Context& ctx, unsigned source, unsigned slot, GLint index) {
  immediate_attribute(ctx, slot, read_array_element(ctx, source, index));
}

}  // namespace

unsigned client_slot(const Context& ctx, GLenum array) {
  const ClientArray* found = find_client_array(array);
  if (found == client_arrays.end() || !found->rules(ctx).types.any()) return slot_count;
  return found->slot + (found->slot == slot_texcoord0 ? ctx.immediate.client_active_texture : 0);
}

void set_client_array(Context& ctx, VertexArray& object, GLenum array, GLint size, GLenum type, ArraySource& source) {
  set_array(ctx, object, client_slot(ctx, array), find_client_array(array)->rules(ctx), size, type, source);
}

void enable_client_array(Context& ctx, VertexArray& object, GLenum array, bool on) {
  if (array == GL_PRIMITIVE_RESTART_NV && ctx.is_compat()) {
    ctx.vertex.restart = on;
    return;
  }
  const unsigned slot = client_slot(ctx, array);
  if (slot == slot_count) return ctx.invalid_enum("array", array);
  enable_array(ctx, object, slot, on);
}

void api::client_active_texture(Context& ctx, GLenum texture) {
  if (texture - GL_TEXTURE0 >= limits::texture_coords) return ctx.invalid_enum("set of texture coordinates", texture);
  ctx.immediate.client_active_texture = texture - GL_TEXTURE0;
}

void api::interleaved_arrays(Context& ctx, GLenum format, GLsizei stride, const void* pointer) {
  if (stride < 0) return ctx.invalid_value("the stride is negative");
  const auto* parts = std::ranges::find(interleavings, format, &Interleaving::name);
  if (parts == interleavings.end()) return ctx.invalid_enum("interleaved format", format);
  if (stride == 0) {
    stride = part_bytes(parts->texcoord + parts->normal + parts->position, GL_FLOAT) +
             part_bytes(parts->color, parts->color_type);
  }
  VertexArray& object = *ctx.vertex.array;
  for (const ClientArray& array : client_arrays) {
    if (array.desktop_rules.types.any()) enable_client_array(ctx, object, array.name, false);
  }
  // An integer, since the pointer may be an offset from null.
  auto address = reinterpret_cast<uintptr_t>(pointer);
  const auto add_part = [&](GLenum array, GLint size, GLenum type) {
    if (size == 0) return;
    ArraySource source{ctx.buffers.array, std::bit_cast<const void*>(address), stride};
    enable_client_array(ctx, object, array, true);
    set_client_array(ctx, object, array, size, type, source);
    address += part_bytes(size, type);
  };
  add_part(GL_TEXTURE_COORD_ARRAY, parts->texcoord, GL_FLOAT);
  add_part(GL_COLOR_ARRAY, parts->color, parts->color_type);
  add_part(GL_NORMAL_ARRAY, parts->normal, GL_FLOAT);
  add_part(GL_VERTEX_ARRAY, parts->position, GL_FLOAT);
}

void api::lock_arrays_ext(Context& ctx, GLint first, GLsizei count) {
  if (first < 0 || count <= 0) return ctx.invalid_value("the first element is negative, or the count is not positive");
  if (ctx.immediate.locked_count != 0) return ctx.invalid_operation("the arrays are locked already");
  ctx.immediate.locked_first = first;
  ctx.immediate.locked_count = count;
}

void api::unlock_arrays_ext(Context& ctx) {
  if (ctx.immediate.locked_count == 0) return ctx.invalid_operation("the arrays are not locked");
  ctx.immediate.locked_first = ctx.immediate.locked_count = 0;
}

void array_element(Context& ctx, GLint index) {
  if (index < 0) return ctx.invalid_value("the index is negative");
  const VertexArray& object = *ctx.vertex.array;
  const uint32_t positions = object.enabled & (1U << slot_generic0 | 1U << slot_position_array);
  for (const unsigned slot : SetBits(object.enabled & ~positions)) set_from_array(ctx, slot, slot, index);
  if (positions != 0) set_from_array(ctx, std::countr_zero(positions), slot_generic0, index);
}

void array_element_or_restart(Context& ctx, GLint index) {
  if (!ctx.vertex.restart || static_cast<GLuint>(index) != ctx.vertex.restart_index) return array_element(ctx, index);
  if (ctx.mode & gate_begin_end) api::primitive_restart_nv(ctx);
}

std::vector<float> current_texcoord(Context& ctx) {
  const std::optional<unsigned> unit = active_coordinate_unit(ctx);
  if (!unit) return {};
  const pipe::Vec4 value = current_value(ctx, slot_texcoord0 + *unit);
  return {value.begin(), value.end()};
}

}  // namespace lp::gl
