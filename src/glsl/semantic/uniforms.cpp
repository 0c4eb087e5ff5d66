#include "glsl/semantic/uniforms.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

BaseType base_of(ImageFormat format) {
  constexpr BaseType bases[] = {
      BaseType::none,
#define LP_GLSL_IMAGE_FORMAT(name, base, in_es) BaseType::base,
#include "glsl/image_formats.def"
#undef LP_GLSL_IMAGE_FORMAT
  };
  return bases[static_cast<size_t>(format)];
}

/// GLSL 4.60, 4.4.7, and GLSL ES 3.20, 4.10.
void check_image(Analyzer& an, Location location, const Type* image, const Qualifiers& qualifiers) {
  const bool es = an.env.language.es;
  if (qualifiers.format == ImageFormat::none) {
    if (es || !(qualifiers.memory & memory::writeonly || an.env.has("EXT_shader_image_load_formatted")))
      an.error(location, "an image{} needs a format", es ? "" : " that is not `writeonly`");
  } else if (base_of(qualifiers.format) != image->sampler.result) {
    an.error(location, "the format does not fit `{}`", image->name);
  } else if (es && !is_one_word(qualifiers.format) && !(qualifiers.memory & (memory::readonly | memory::writeonly))) {
    an.error(location, "an image of this format must be `readonly` or `writeonly`");
  }
}

void place_counter(Analyzer& an, Variable& counter) {
  const Limits& limits = an.env.support.limits;
  Qualifiers& qualifiers = counter.qualifiers;
  const Location location = counter.location;
  if (qualifiers.binding < 0) {
    if (!counter.name.empty()) an.error(location, "an atomic counter needs a binding");
    return;
  }
  if (!check_range(an, location, "binding", qualifiers.binding, 1, limits.max_atomic_counter_bindings)) return;
  int32_t& next = an.next_counter_offsets[qualifiers.binding];
  if (qualifiers.offset < 0) qualifiers.offset = next;
  const uint32_t bytes = counter.name.empty() ? 0 : 4 * counter.type->flat_length();
  if (counter.type->is_unsized()) {
    an.error(location, "an array of atomic counters needs a size");
  } else if (qualifiers.offset % 4 != 0) {
    an.error(location, "the offset of an atomic counter must be a multiple of 4");
  } else if (check_range(an, location, "byte", qualifiers.offset, bytes, limits.max_atomic_counter_buffer_size)) {
    next = qualifiers.offset + static_cast<int32_t>(bytes);
  }
}

}  // namespace

void check_uniform_specifiers(Analyzer& an, Location location, const Specifiers& specifiers, const Type* type) {
  const Keywords keywords = common_keywords | Keywords{Keyword::uniform};
  const Layouts placed{Layout::location, Layout::binding};
  // ARB_uniform_buffer_object lets any uniform have the layout of a block member. GLSL ES does not.
  const Layouts ignored = an.env.language.es && !an.env.support.from_binary ? Layouts{} : order_layouts;
  type = type->without_arrays();
  if (type->is_error()) return;
  if (type->is_counter()) {
    allow_only(an, specifiers, "an atomic counter", keywords, {Layout::binding, Layout::offset});
    return;
  }
  if (type->is_image()) {
    if (allow_only(an, specifiers, "an image", keywords | memory_keywords, placed | Layouts{Layout::format}))
      check_image(an, location, type, specifiers.qualifiers);
  } else if (type->is_sampler()) {
    allow_only(an, specifiers, "a sampler", keywords, placed | ignored);
  } else {
    allow_only(an, specifiers, "a uniform outside a block", keywords, ignored | Layouts{Layout::location});
  }
  if (specifiers.has(Layout::location)) an.env.require(location, "the location of a uniform", "uniform_locations");
}

void place_uniform(Analyzer& an, Variable& uniform) {
  const Limits& limits = an.env.support.limits;
  const Type* type = uniform.type->without_arrays();
  if (type->is_counter()) return place_counter(an, uniform);
  const uint32_t count = uniform.type->flat_length();
  check_range(an, uniform.location, "location", uniform.qualifiers.location, count, limits.max_uniform_locations);
  check_range(an, uniform.location, "binding", uniform.qualifiers.binding, count,
              type->is_image() ? limits.max_image_units : limits.max_combined_texture_image_units);
}

}  // namespace lp::glsl
