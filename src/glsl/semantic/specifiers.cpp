#include "glsl/semantic/specifiers.h"

#include <algorithm>

#include "glsl/semantic/expressions.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

struct LayoutInfo {
  Layout id;
  std::string_view name;
  bool takes_number;
  std::string_view availability;
};

constexpr LayoutInfo layout_table[] = {
#define LP_GLSL_LAYOUT(name, ...) {Layout::name, #name, __VA_ARGS__},
#include "glsl/semantic/layouts.def"
#undef LP_GLSL_LAYOUT
};

/// Case matters only in GLSL ES (GLSL 1.50, 4.3.8).
const LayoutInfo* find_layout(std::string_view name, Language language) {
  const auto same = [&](char written, char known) {
    return written == known || (!language.es && written >= 'A' && written <= 'Z' && written - 'A' + 'a' == known);
  };
  const LayoutInfo* found = std::ranges::find_if(
      layout_table, [&](const LayoutInfo& row) { return std::ranges::equal(name, row.name, same); });
  return found == std::end(layout_table) ? nullptr : found;
}

/// -1 after a mistake.
int32_t layout_number(Analyzer& an, const ast::LayoutItem& item) {
  const std::optional<int64_t> number = evaluate_integer(an, *item.value, "the value of a layout qualifier");
  if (!number) return -1;
  if (*number < 0 || *number > INT32_MAX) {
    an.error(item.location, "`{}` cannot be {}", item.name, *number);
    return -1;
  }
  if (item.value->kind != ast::Expr::Kind::literal && !an.env.language.at_least(440, 0)) {
    an.error(item.value->location, "the value of a layout qualifier must be a plain number before GLSL 4.40");
  }
  return static_cast<int32_t>(*number);
}

void set_primitive(Analyzer& an, const ast::LayoutItem& item, Primitive primitive, Specifiers& specifiers) {
  if (specifiers.primitive != Primitive::none) {
    an.error(item.location, "`{}` follows another primitive", item.name);
  }
  specifiers.primitive = primitive;
}

void read_layout(Analyzer& an, const ast::LayoutItem& item, Specifiers& specifiers) {
  const LayoutInfo* layout = find_layout(item.name, an.env.language);
  if (!layout) return an.env.error(item.location, "`{}` is not a layout qualifier", item.name);
  if (!an.env.has(layout->availability)) {
    an.env.require(item.location, fmt::format("`layout({})`", item.name), layout->availability);
    return;
  }
  an.env.note_use(item.location, item.name, layout->availability);
  if (layout->takes_number != (item.value != nullptr)) {
    return an.env.error(item.location, "`{}` takes {} value", item.name, item.value ? "no" : "a");
  }
  specifiers.layouts.set(layout->id);
  Qualifiers& qualifiers = specifiers.qualifiers;
  switch (layout->id) {
    case Layout::location: qualifiers.location = layout_number(an, item); break;
    case Layout::index: qualifiers.index = layout_number(an, item); break;
    case Layout::shared: qualifiers.packing = Packing::shared; break;
    case Layout::packed: qualifiers.packing = Packing::packed; break;
    case Layout::std140: qualifiers.packing = Packing::std140; break;
    case Layout::row_major: qualifiers.row_major = true; break;
    case Layout::column_major: qualifiers.row_major = false; break;
    case Layout::origin_upper_left:
    case Layout::pixel_center_integer: break;
    case Layout::points: set_primitive(an, item, Primitive::points, specifiers); break;
    case Layout::lines: set_primitive(an, item, Primitive::lines, specifiers); break;
    case Layout::lines_adjacency: set_primitive(an, item, Primitive::lines_adjacency, specifiers); break;
    case Layout::triangles: set_primitive(an, item, Primitive::triangles, specifiers); break;
    case Layout::triangles_adjacency: set_primitive(an, item, Primitive::triangles_adjacency, specifiers); break;
    case Layout::line_strip: set_primitive(an, item, Primitive::line_strip, specifiers); break;
    case Layout::triangle_strip: set_primitive(an, item, Primitive::triangle_strip, specifiers); break;
    case Layout::max_vertices: specifiers.max_vertices = layout_number(an, item); break;
  }
}

/// A declaration has at most one qualifier of each kind, and in this order (GLSL 1.50, 4.7).
enum class Kind : uint8_t { invariance, interpolation, layout, sampling, constness, storage, precision };

Kind kind_of(Keyword keyword) {
  if (interpolation_keywords.has(keyword)) return Kind::interpolation;
  if (precision_keywords.has(keyword)) return Kind::precision;
  switch (keyword) {
    case Keyword::invariant: return Kind::invariance;
    case Keyword::layout: return Kind::layout;
    case Keyword::centroid: return Kind::sampling;
    case Keyword::constant: return Kind::constness;
    default: return Kind::storage;
  }
}

void check_order(Analyzer& an, const ast::List<ast::Qualifier>& qualifiers) {
  for (const ast::Qualifier& later : qualifiers) {
    for (const ast::Qualifier* earlier = qualifiers.first; earlier != &later; earlier = earlier->next) {
      const Kind first = kind_of(earlier->keyword);
      const Kind second = kind_of(later.keyword);
      if (first == second) return an.env.error(later.location, "`{}` cannot follow `{}`", later.text, earlier->text);
      // The specifications do not place a layout among the qualifiers before the storage.
      if (first > second && first != Kind::layout && !an.env.language.at_least(420, 310)) {
        return an.env.error(later.location, "`{}` must come before `{}`", later.text, earlier->text);
      }
    }
  }
}

}  // namespace

Specifiers read_specifiers(Analyzer& an, const ast::Declaration& declaration) {
  Specifiers specifiers{declaration.qualifiers};
  Qualifiers& qualifiers = specifiers.qualifiers;
  check_order(an, declaration.qualifiers);
  for (const ast::Qualifier& qualifier : declaration.qualifiers) {
    const Keyword keyword = qualifier.keyword;
    if (kind_of(keyword) == Kind::storage) {
      if (specifiers.storage) continue;
      specifiers.storage = keyword;
    }
    specifiers.keywords.set(keyword);
    for (const ast::LayoutItem& item : qualifier.layout) read_layout(an, item, specifiers);
    switch (keyword) {
      case Keyword::invariant: qualifiers.invariant = true; break;
      case Keyword::smooth: qualifiers.interpolation = Interpolation::smooth; break;
      case Keyword::flat: qualifiers.interpolation = Interpolation::flat; break;
      case Keyword::noperspective: qualifiers.interpolation = Interpolation::noperspective; break;
      case Keyword::centroid: qualifiers.sampling = Sampling::centroid; break;
      case Keyword::lowp: qualifiers.precision = Precision::low; break;
      case Keyword::mediump: qualifiers.precision = Precision::medium; break;
      case Keyword::highp: qualifiers.precision = Precision::high; break;
      default: break;
    }
  }
  return specifiers;
}

bool allow_only(Analyzer& an, const Specifiers& specifiers, std::string_view what, Keywords keywords, Layouts layouts) {
  for (const ast::Qualifier& qualifier : specifiers.written) {
    if (qualifier.keyword != Keyword::layout && specifiers.has(qualifier.keyword) && !keywords.has(qualifier.keyword)) {
      an.error(qualifier.location, "{} cannot be `{}`", what, qualifier.text);
      return false;
    }
    for (const ast::LayoutItem& item : qualifier.layout) {
      const LayoutInfo* layout = find_layout(item.name, an.env.language);
      if (layout && specifiers.layouts.has(layout->id) && !layouts.has(layout->id)) {
        an.error(item.location, "{} cannot have `layout({})`", what, item.name);
        return false;
      }
    }
  }
  return true;
}

}  // namespace lp::glsl
