#pragma once

// The qualifiers that stand before the type of a declaration.

#include <optional>

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

inline constexpr std::string_view uniform_blocks = "140 es300 ARB_uniform_buffer_object";

enum class Layout : uint8_t {
#define LP_GLSL_LAYOUT(name, ...) name,
#include "glsl/semantic/layouts.def"
#undef LP_GLSL_LAYOUT
};
using Layouts = EnumSet<Layout>;
using Keywords = EnumSet<ast::Keyword>;

inline constexpr Keywords precision_keywords{ast::Keyword::lowp, ast::Keyword::mediump, ast::Keyword::highp};
inline constexpr Keywords interpolation_keywords{ast::Keyword::smooth, ast::Keyword::flat, ast::Keyword::noperspective};
inline constexpr Layouts packing_layouts{Layout::shared, Layout::packed, Layout::std140};
inline constexpr Layouts order_layouts{Layout::row_major, Layout::column_major};

struct Specifiers {
  ast::List<ast::Qualifier> written;
  Keywords keywords;
  Layouts layouts;
  std::optional<ast::Keyword> storage;  ///< Never `const`.
  Qualifiers qualifiers;
  Primitive primitive = Primitive::none;
  int32_t max_vertices = -1;

  bool has(ast::Keyword keyword) const { return keywords.has(keyword); }
};

/// Checks what holds for every declaration: order, repetition, and the form of layouts.
Specifiers read_specifiers(Analyzer& an, const ast::Declaration& declaration);

/// Reports the first qualifier that is not among those given. `what` is as in "a parameter".
bool allow_only(Analyzer& an, const Specifiers& specifiers, std::string_view what, Keywords keywords,
                Layouts layouts = {});

}  // namespace lp::glsl
