#include "glsl/semantic/placement.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "glsl/link/buffer_layout.h"
#include "glsl/shapes.h"

namespace lp::glsl {
namespace {

int32_t feedback_alignment(const Type* type) { return type->contains_64bit() ? 8 : 4; }

int64_t feedback_size(const Type* type) {
  if (type->is_array()) return type->length * feedback_size(type->element);
  if (type->is_basic()) return int64_t{type->components} * feedback_alignment(type);
  int64_t size = 0;
  for (const Field& field : type->fields)
    size = align_up<int64_t>(size, feedback_alignment(field.type)) + feedback_size(field.type);
  return align_up<int64_t>(size, feedback_alignment(type));
}

/// What is larger is refused by the linker just the same.
int32_t saturated(int64_t number) { return static_cast<int32_t>(std::min<int64_t>(number, 1 << 30)); }

void check_component(Analyzer& an, Location location, const Type* type, const Qualifiers& qualifiers) {
  const int32_t width = type->is_64bit() ? 2 : 1;
  if (qualifiers.location < 0) {
    an.error(location, "a component needs a location");
  } else if (!type->is_column()) {
    an.error(location, "a `{}` cannot have a component", type->name);
  } else if (qualifiers.component % width != 0 || qualifiers.component > 4 - width * type->rows) {
    an.error(location, "a `{}` cannot start at component {}", type->name, qualifiers.component);
  }
}

void check_feedback_offset(Analyzer& an, Location location, int32_t offset, int32_t alignment) {
  if (offset > 0 && offset % alignment != 0) an.error(location, "`xfb_offset` must be a multiple of {}", alignment);
}

void set_stride(Analyzer& an, Location location, int32_t& stride, int32_t given) {
  if (given % 4 != 0) return an.env.error(location, "`xfb_stride` must be a multiple of 4");
  if (stride >= 0 && stride != given) return an.env.error(location, "the buffer has been given another `xfb_stride`");
  stride = given;
}

void assign_locations(Analyzer& an, int64_t next, std::span<Field> fields, std::span<const MemberSource> sources) {
  const bool must_agree = next < 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    int32_t& location = fields[i].qualifiers.location;
    if (must_agree && (location < 0) != (fields[0].qualifiers.location < 0))
      return an.env.error(sources[i].location, "in a block without a location, all members must have one, or none");
    if (location < 0 && next >= 0) location = saturated(next);
    if (location >= 0) next = location + location_span(fields[i].type);
  }
}

/// In desktop GLSL members may share a location by components, which the linker looks into.
void check_overlaps(Analyzer& an, std::span<const Field> fields, std::span<const MemberSource> sources) {
  std::vector<size_t> order(fields.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) { return fields[i].qualifiers.location; });
  int64_t end = 0;
  for (const size_t i : order) {
    const int32_t first = fields[i].qualifiers.location;
    if (first < 0) continue;
    if (first < end) return an.env.error(sources[i].location, "another member has location {}", first);
    end = first + location_span(fields[i].type);
  }
}

void assign_feedback_offsets(int64_t next, std::span<Field> fields) {
  for (Field& field : fields) {
    int32_t& offset = field.qualifiers.xfb_offset;
    if (offset < 0) offset = saturated(align_up<int64_t>(next, feedback_alignment(field.type)));
    next = offset + feedback_size(field.type);
  }
}

}  // namespace

Layouts varying_layouts(const Analyzer& an, Mode mode) {
  Layouts layouts{Layout::location, Layout::component};
  if (mode == Mode::shader_out && an.env.stage != Stage::fragment)
    layouts |= {Layout::stream, Layout::xfb_buffer, Layout::xfb_offset, Layout::xfb_stride};
  return layouts;
}

void route_output(Analyzer& an, Location location, const Specifiers& specifiers, const Qualifiers& inherited,
                  Qualifiers& output) {
  const Limits& limits = an.env.support.limits;
  StageLayout& layout = an.shader.layout;
  const auto choose = [&](Layout which, std::string_view what, int32_t limit, uint8_t otherwise) {
    const int32_t number = specifiers.number(which);
    return number >= 0 && check_range(an, location, what, number, 1, limit) ? static_cast<uint8_t>(number) : otherwise;
  };
  const int32_t buffers = std::min<int32_t>(limits.max_transform_feedback_buffers, layout.xfb_strides.size());
  output.stream = choose(Layout::stream, "stream", limits.max_vertex_streams, inherited.stream);
  output.xfb_buffer = choose(Layout::xfb_buffer, "feedback buffer", buffers, inherited.xfb_buffer);
  layout.has_xfb |= specifiers.layouts.has_any({Layout::xfb_buffer, Layout::xfb_offset, Layout::xfb_stride});
  if (specifiers.has(Layout::xfb_stride))
    set_stride(an, location, layout.xfb_strides[output.xfb_buffer], specifiers.number(Layout::xfb_stride));
}

void check_placement(Analyzer& an, Location location, const Type* type, const Qualifiers& qualifiers) {
  if (type->is_error()) return;
  if (qualifiers.component >= 0) check_component(an, location, type->without_arrays(), qualifiers);
  if (qualifiers.xfb_offset >= 0 && type->is_unsized())
    an.error(location, "an array with an `xfb_offset` needs a size");
  check_feedback_offset(an, location, qualifiers.xfb_offset, feedback_alignment(type));
}

void place_varying_members(Analyzer& an, const Qualifiers& block, std::span<Field> fields,
                           std::span<const MemberSource> sources) {
  assign_locations(an, block.location, fields, sources);
  if (an.env.language.es && !an.env.support.from_binary) check_overlaps(an, fields, sources);
  if (block.xfb_offset >= 0) assign_feedback_offsets(block.xfb_offset, fields);
  for (size_t i = 0; i < fields.size(); ++i) {
    check_feedback_offset(an, sources[0].location, block.xfb_offset, feedback_alignment(fields[i].type));
    check_placement(an, sources[i].location, fields[i].type, fields[i].qualifiers);
  }
}

void place_buffer_members(Analyzer& an, std::span<Field> fields, std::span<const MemberSource> sources) {
  std::vector<Field> unplaced(fields.begin(), fields.end());
  bool is_explicit = std::ranges::any_of(sources, [](const MemberSource& source) { return source.align >= 0; });
  for (Field& field : unplaced) is_explicit |= std::exchange(field.qualifiers.offset, -1) >= 0;
  if (!is_explicit) return;

  const BufferLayout* natural = buffer_layout(block_type("", unplaced), fields[0].qualifiers.packing, an.scratch);
  int64_t end = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto& [location, align] = sources[i];
    Qualifiers& qualifiers = fields[i].qualifiers;
    const int64_t alignment = natural->parts[i].alignment;
    const bool is_placed = qualifiers.offset >= 0 || align >= 0;
    if (is_placed && qualifiers.packing != Packing::std140 && qualifiers.packing != Packing::std430)
      return an.env.error(location, "`offset` and `align` need a block that is `std140` or `std430`");
    if (align >= 0 && !std::has_single_bit(static_cast<uint32_t>(align)))
      return an.env.error(location, "`align` must be a power of two");
    if (qualifiers.offset >= 0 && qualifiers.offset % alignment != 0)
      return an.env.error(location, "the offset of `{}` must be a multiple of {}", fields[i].name, alignment);
    if (qualifiers.offset >= 0 && qualifiers.offset < end)
      return an.env.error(location, "the offset of `{}` must be at least {}", fields[i].name, end);
    const int64_t start =
        align_up<int64_t>(std::max<int64_t>(qualifiers.offset, end), std::max<int64_t>(alignment, align));
    if (is_placed) qualifiers.offset = saturated(start);
    end = start + natural->parts[i].size;
  }
}

}  // namespace lp::glsl
