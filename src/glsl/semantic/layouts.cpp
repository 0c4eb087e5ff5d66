#include "glsl/semantic/layouts.h"

#include <algorithm>

#include "glsl/semantic/expressions.h"

namespace lp::glsl {
namespace {

struct LayoutInfo {
  Layout id;
  std::string_view name;
  std::string_view availability;
  bool takes_number = false;
  void (*set)(Specifiers&) = nullptr;
};

constexpr std::string_view advanced_blending = "fs: es320 KHR_blend_equation_advanced";

void support_all_equations(Specifiers& specifiers) {
  for (unsigned equation = 0; equation <= static_cast<unsigned>(BlendEquation::hsl_luminosity); ++equation)
    specifiers.blend_support.set(static_cast<BlendEquation>(equation));
}

constexpr LayoutInfo layout_table[] = {
#define LP_GLSL_NUMBER(name, availability) {Layout::name, #name, availability, true},
#define LP_GLSL_FLAG(name, availability) {Layout::name, #name, availability},
#define LP_GLSL_CHOICE(name, member, value, availability) \
  {Layout::name, #name, availability, false, [](Specifiers& specifiers) { specifiers.member = value; }},
#define LP_GLSL_BLEND(name)                                                 \
  {Layout::blend_support, "blend_support_" #name, advanced_blending, false, \
   [](Specifiers& specifiers) { specifiers.blend_support.set(BlendEquation::name); }},
#define LP_GLSL_IMAGE_FORMAT(name, base, in_es)                                      \
  {Layout::format, #name, (in_es) ? "images" : "110+images NV_image_formats", false, \
   [](Specifiers& specifiers) { specifiers.qualifiers.format = ImageFormat::name; }},
#include "glsl/semantic/layouts.def"
    {Layout::blend_support, "blend_support_all_equations", advanced_blending, false, support_all_equations},
#include "glsl/image_formats.def"
#undef LP_GLSL_NUMBER
#undef LP_GLSL_FLAG
#undef LP_GLSL_CHOICE
#undef LP_GLSL_BLEND
#undef LP_GLSL_IMAGE_FORMAT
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
  if (item.value->kind != ast::Expr::Kind::literal)
    an.env.require(item.value->location, "a layout qualifier whose value is not a plain number", "enhanced_layouts");
  return static_cast<int32_t>(*number);
}

/// Packings override each other, but these contradict.
void check_single_choice(Analyzer& an, const ast::LayoutItem& item, Layout layout, Layouts earlier) {
  for (const Layouts group : {primitive_layouts, spacing_layouts, winding_layouts, depth_layouts}) {
    if (group.has(layout) && earlier.has_any(group) && !earlier.has(layout))
      an.error(item.location, "`{}` follows another {}", item.name,
               group == primitive_layouts ? "primitive" : "of its kind");
  }
}

}  // namespace

std::optional<Layout> layout_named(std::string_view name, Language language) {
  const LayoutInfo* layout = find_layout(name, language);
  return layout ? std::optional(layout->id) : std::nullopt;
}

void read_layout(Analyzer& an, const ast::LayoutItem& item, Specifiers& specifiers) {
  const LayoutInfo* layout = find_layout(item.name, an.env.language);
  if (!layout) return an.env.error(item.location, "`{}` is not a layout qualifier", item.name);
  if (!an.env.has(layout->availability)) {
    an.env.require(item.location, fmt::format("`layout({})`", item.name), layout->availability);
    return;
  }
  // What a location needs depends on what has it.
  if (layout->id != Layout::location) an.env.note_use(item.location, item.name, layout->availability);
  if (layout->takes_number != (item.value != nullptr)) {
    return an.env.error(item.location, "`{}` takes {} value", item.name, item.value ? "no" : "a");
  }
  check_single_choice(an, item, layout->id, specifiers.layouts);
  if (specifiers.has(layout->id) && (layout->takes_number || primitive_layouts.has(layout->id)))
    an.env.require(item.location, fmt::format("a second `{}`", item.name),
                   "pack420 ARB_enhanced_layouts ARB_shader_atomic_counters es300");
  if (layout->set) layout->set(specifiers);
  if (layout->takes_number) {
    const int32_t number = layout_number(an, item);
    if (number < 0) return;
    specifiers.numbers[static_cast<size_t>(layout->id)] = number;
  }
  specifiers.layouts.set(layout->id);
}

}  // namespace lp::glsl
