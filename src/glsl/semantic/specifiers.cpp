#include "glsl/semantic/specifiers.h"

#include <algorithm>

#include "glsl/semantic/layouts.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

/// A declaration has at most one qualifier of each kind, and in this order (GLSL 1.50, 4.7).
enum class Kind : uint8_t {
  precise,
  invariance,
  interpolation,
  layout,
  auxiliary,
  subroutine,
  constness,
  storage,
  precision,
  memory,  ///< These may stand anywhere, and several of them together.
};

Kind kind_of(Keyword keyword) {
  if (interpolation_keywords.has(keyword)) return Kind::interpolation;
  if (precision_keywords.has(keyword)) return Kind::precision;
  if (memory_keywords.has(keyword)) return Kind::memory;
  switch (keyword) {
    case Keyword::precise: return Kind::precise;
    case Keyword::invariant: return Kind::invariance;
    case Keyword::layout: return Kind::layout;
    case Keyword::centroid:
    case Keyword::sample:
    case Keyword::patch: return Kind::auxiliary;
    case Keyword::subroutine: return Kind::subroutine;
    case Keyword::constant: return Kind::constness;
    default: return Kind::storage;
  }
}

/// How EXT_gpu_shader4 spells a fragment output.
bool is_varying_out(const Analyzer& an, const ast::Qualifier& qualifier) {
  return qualifier.keyword == Keyword::varying && qualifier.next && qualifier.next->keyword == Keyword::out &&
         an.env.has("fs: EXT_gpu_shader4");
}

void check_order(Analyzer& an, const ast::List<ast::Qualifier>& qualifiers) {
  constexpr std::string_view any_order = "pack420 es310";
  std::array<const ast::Qualifier*, static_cast<size_t>(Kind::memory)> seen = {};
  const ast::Qualifier* last = nullptr;
  for (const ast::Qualifier& qualifier : qualifiers) {
    const Kind kind = kind_of(qualifier.keyword);
    if (kind == Kind::memory || is_varying_out(an, qualifier)) continue;
    const ast::Qualifier*& same = seen[static_cast<size_t>(kind)];
    if (same && (kind != Kind::layout || !an.env.has(any_order)))
      return an.env.error(qualifier.location, "`{}` cannot follow `{}`", qualifier.text, same->text);
    const bool is_modifier = kind == Kind::interpolation && last && last->keyword == Keyword::centroid;
    if (last && kind_of(last->keyword) > kind && !an.env.has(any_order) &&
        !(is_modifier && an.env.has("EXT_gpu_shader4")))
      return an.env.error(qualifier.location, "`{}` must come before `{}`", qualifier.text, last->text);
    same = &qualifier;
    // The specifications do not place a layout among the qualifiers before the storage.
    if (kind != Kind::layout) last = &qualifier;
  }
}

void apply_keyword(Keyword keyword, Qualifiers& qualifiers) {
  switch (keyword) {
    case Keyword::precise: qualifiers.precise = true; break;
    case Keyword::invariant: qualifiers.invariant = true; break;
    case Keyword::smooth: qualifiers.interpolation = Interpolation::smooth; break;
    case Keyword::flat: qualifiers.interpolation = Interpolation::flat; break;
    case Keyword::noperspective: qualifiers.interpolation = Interpolation::noperspective; break;
    case Keyword::centroid: qualifiers.sampling = Sampling::centroid; break;
    case Keyword::sample: qualifiers.sampling = Sampling::sample; break;
    case Keyword::patch: qualifiers.patch = true; break;
    case Keyword::coherent: qualifiers.memory |= memory::coherent; break;
    case Keyword::is_volatile: qualifiers.memory |= memory::is_volatile; break;
    case Keyword::restrict: qualifiers.memory |= memory::restrict; break;
    case Keyword::readonly: qualifiers.memory |= memory::readonly; break;
    case Keyword::writeonly: qualifiers.memory |= memory::writeonly; break;
    case Keyword::lowp: qualifiers.precision = Precision::low; break;
    case Keyword::mediump: qualifiers.precision = Precision::medium; break;
    case Keyword::highp: qualifiers.precision = Precision::high; break;
    default: break;
  }
}

}  // namespace

Specifiers read_specifiers(Analyzer& an, const ast::Declaration& declaration) {
  Specifiers specifiers{declaration.qualifiers};
  Qualifiers& qualifiers = specifiers.qualifiers;
  if (declaration.qualifiers.empty()) return specifiers;
  check_order(an, declaration.qualifiers);
  for (const ast::Qualifier& qualifier : declaration.qualifiers) {
    const Keyword keyword = qualifier.keyword;
    if (kind_of(keyword) == Kind::storage) {
      if (specifiers.storage || is_varying_out(an, qualifier)) continue;
      specifiers.storage = keyword;
    }
    specifiers.keywords.set(keyword);
    apply_keyword(keyword, qualifiers);
    if (keyword == Keyword::subroutine) {
      specifiers.subroutine_types = qualifier.layout;
    } else {
      for (const ast::LayoutItem& item : qualifier.layout) read_layout(an, item, specifiers);
    }
  }
  an.has_precise |= qualifiers.precise;
  qualifiers.location = specifiers.number(Layout::location);
  qualifiers.component = specifiers.number(Layout::component);
  qualifiers.index = specifiers.number(Layout::index);
  qualifiers.binding = specifiers.number(Layout::binding);
  qualifiers.offset = specifiers.number(Layout::offset);
  qualifiers.xfb_offset = specifiers.number(Layout::xfb_offset);
  return specifiers;
}

bool allow_only(Analyzer& an, const Specifiers& specifiers, std::string_view what, Keywords keywords, Layouts layouts) {
  for (const ast::Qualifier& qualifier : specifiers.written) {
    if (qualifier.keyword != Keyword::layout) {
      if (!specifiers.has(qualifier.keyword) || keywords.has(qualifier.keyword)) continue;
      an.error(qualifier.location, "{} cannot be `{}`", what, qualifier.text);
      return false;
    }
    for (const ast::LayoutItem& item : qualifier.layout) {
      const std::optional<Layout> layout = layout_named(item.name, an.env.language);
      if (layout && specifiers.has(*layout) && !layouts.has(*layout)) {
        an.error(item.location, "{} cannot have `layout({})`", what, item.name);
        return false;
      }
    }
  }
  return true;
}

bool check_range(Analyzer& an, Location location, std::string_view what, int32_t first, uint32_t count, int32_t limit) {
  const int64_t last = int64_t{first} + std::max(count, 1U) - 1;
  if (first < 0 || last < limit) return true;
  an.error(location, "{} {} is too high: the last is {}", what, last, limit - 1);
  return false;
}

}  // namespace lp::glsl
