#pragma once

// Where layouts put inputs, outputs and the members of blocks: GLSL 4.60, 4.4. The linker finds what overlaps.

#include <span>

#include "glsl/semantic/specifiers.h"

namespace lp::glsl {

/// The layouts that place a value that passes between two shaders.
Layouts varying_layouts(const Analyzer& an, Mode mode);

/// Gives `output` the stream and the feedback buffer that are specified, or else those of `inherited`. Records a
/// stride.
void route_output(Analyzer& an, Location location, const Specifiers& specifiers, const Qualifiers& inherited,
                  Qualifiers& output);
/// Checks `component` and `xfb_offset` against the type of one vertex's value.
void check_placement(Analyzer& an, Location location, const Type* type, const Qualifiers& qualifiers);

/// What is known of a member of a block besides its Field.
struct MemberSource {
  Location location;
  int32_t align = -1;
};

/// Gives the members of an input or output block the locations and feedback offsets that follow from the block's.
void place_varying_members(Analyzer& an, const Qualifiers& block, std::span<Field> fields,
                           std::span<const MemberSource> sources);
/// Applies `offset` and `align` in a uniform or storage block.
void place_buffer_members(Analyzer& an, std::span<Field> fields, std::span<const MemberSource> sources);

}  // namespace lp::glsl
