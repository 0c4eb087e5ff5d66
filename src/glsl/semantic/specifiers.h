#pragma once

// The qualifiers that stand before the type of a declaration.

#include <array>
#include <optional>

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

/// Those that take numbers come first.
enum class Layout : uint8_t {
#define LP_GLSL_NUMBER(name, ...) name,
#define LP_GLSL_FLAG(name, ...) name,
#define LP_GLSL_CHOICE(name, ...) name,
#define LP_GLSL_BLEND(name)
#include "glsl/semantic/layouts.def"
#undef LP_GLSL_NUMBER
#undef LP_GLSL_FLAG
#undef LP_GLSL_CHOICE
#undef LP_GLSL_BLEND
  blend_support,
  format,
};
using Layouts = EnumSet<Layout>;
using Keywords = EnumSet<ast::Keyword>;

inline constexpr Keywords precision_keywords{ast::Keyword::lowp, ast::Keyword::mediump, ast::Keyword::highp};
/// What nearly anything can be.
inline constexpr Keywords common_keywords = precision_keywords | Keywords{ast::Keyword::precise};
inline constexpr Keywords interpolation_keywords{ast::Keyword::smooth, ast::Keyword::flat, ast::Keyword::noperspective};
inline constexpr Keywords memory_keywords{ast::Keyword::coherent, ast::Keyword::is_volatile, ast::Keyword::restrict,
                                          ast::Keyword::readonly, ast::Keyword::writeonly};

inline constexpr Layouts packing_layouts{Layout::shared, Layout::packed, Layout::std140, Layout::std430};
inline constexpr Layouts order_layouts{Layout::row_major, Layout::column_major};
inline constexpr Layouts primitive_layouts{
    Layout::points,     Layout::lines,          Layout::lines_adjacency, Layout::triangles, Layout::triangles_adjacency,
    Layout::line_strip, Layout::triangle_strip, Layout::quads,           Layout::isolines};
inline constexpr Layouts spacing_layouts{Layout::equal_spacing, Layout::fractional_even_spacing,
                                         Layout::fractional_odd_spacing};
inline constexpr Layouts winding_layouts{Layout::cw, Layout::ccw};
inline constexpr Layouts origin_layouts{Layout::origin_upper_left, Layout::pixel_center_integer};
inline constexpr Layouts depth_layouts{Layout::depth_any, Layout::depth_greater, Layout::depth_less,
                                       Layout::depth_unchanged};

struct Specifiers {
  ast::List<ast::Qualifier> written;
  Keywords keywords;
  Layouts layouts;
  std::optional<ast::Keyword> storage;  ///< Never `const`.
  Qualifiers qualifiers;                ///< Without `stream` and `xfb_buffer`, which have defaults.
  Primitive primitive = Primitive::none;
  Spacing spacing = Spacing::none;
  Winding winding = Winding::none;
  DepthLayout depth = DepthLayout::none;
  EnumSet<BlendEquation> blend_support;
  std::array<int32_t, static_cast<size_t>(Layout::shared)> numbers = {};
  ast::List<ast::LayoutItem> subroutine_types;

  bool has(ast::Keyword keyword) const { return keywords.has(keyword); }
  bool has(Layout layout) const { return layouts.has(layout); }
  /// -1 if it is not given.
  int32_t number(Layout layout) const { return has(layout) ? numbers[static_cast<size_t>(layout)] : -1; }
};

/// Checks what holds for every declaration: order, repetition, and the form of layouts.
Specifiers read_specifiers(Analyzer& an, const ast::Declaration& declaration);

/// Reports the first qualifier that is not among those given. `what` is as in "a parameter".
bool allow_only(Analyzer& an, const Specifiers& specifiers, std::string_view what, Keywords keywords,
                Layouts layouts = {});

/// Reports unless `count` numbers from `first` are all below `limit`. `what` is as in "binding".
bool check_range(Analyzer& an, Location location, std::string_view what, int32_t first, uint32_t count, int32_t limit);

}  // namespace lp::glsl
