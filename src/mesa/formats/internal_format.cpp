#include "mesa/formats/internal_format.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>

#include "gallium/format/layouts.h"

namespace lp::gl {
namespace {

using format::ChannelType;

constexpr uint8_t bit(Api api) { return 1 << static_cast<unsigned>(api); }
constexpr uint8_t none = 0;
constexpr uint8_t compat = bit(Api::compat);
constexpr uint8_t desktop = compat | bit(Api::core);
constexpr uint8_t es = bit(Api::es);
constexpr uint8_t es1 = bit(Api::es1);
constexpr uint8_t all = desktop | es;

// The traits of compressed formats.
constexpr uint8_t advised = 1;
constexpr uint8_t volumes = 2;

/// Sorted by name.
constexpr auto formats = [] {
  auto table = std::to_array<InternalFormat>({
#define LP_INTERNAL_FORMAT(name, base, layout, apis, render) {name, base, Format::layout, apis, render, true},
#define LP_UNSIZED_FORMAT(name, base, layout, apis, render) {name, base, Format::layout, apis, render, false},
#define LP_COMPRESSED(name, base, layout, apis, view_class, traits) \
  {name, base, Format::layout, apis, none, true, traits, view_class},
#include "mesa/formats/internal_formats.def"
  });
  std::ranges::sort(table, {}, &InternalFormat::name);
  return table;
}();

constexpr bool es_can_fill(GLenum name) {
  constexpr GLenum listed[] = {
#define LP_ES_FORMAT(format, type, internal) internal,
#define LP_ES_UNSIZED(...)
#include "mesa/formats/es_formats.def"
#undef LP_ES_FORMAT
#undef LP_ES_UNSIZED
  };
  return std::ranges::count(listed, name) != 0;
}

#define LP_INTERNAL_FORMAT(name, base, layout, apis, render) \
  static_assert(((apis)&es) == 0 || es_can_fill(name), #name " needs a row in es_formats.def");
#include "mesa/formats/internal_formats.def"

struct GenericFormat {
  GLenum name;
  GLenum stand_in;
  uint8_t apis;
};

constexpr GenericFormat generic_formats[] = {
#define LP_GENERIC_FORMAT(name, stand_in, apis) {name, stand_in, apis},
#include "mesa/formats/internal_formats.def"
};

format::Channel channel_of(const InternalFormat& format, Component component) {
  const format::Description& layout = format.description();
  const bool luminance = format.base == GL_LUMINANCE || format.base == GL_LUMINANCE_ALPHA;
  const bool intensity = format.base == GL_INTENSITY;
  const auto color_if = [&](bool present, unsigned index) {
    return present && layout.is_color() ? layout.component(index) : format::Channel{};
  };
  switch (component) {
    case Component::alpha: return color_if(!intensity, 3);
    case Component::luminance: return color_if(luminance, 0);
    case Component::intensity: return color_if(intensity, 0);
    case Component::depth: return layout.depth();
    case Component::stencil: return layout.stencil();
    default: return color_if(!luminance && !intensity, static_cast<unsigned>(component));
  }
}

/// Zero for a base format of alpha, luminance, intensity, depth or stencil.
unsigned rgba_components(GLenum base) {
  return base == GL_RED ? 1 : base == GL_RG ? 2 : base == GL_RGB ? 3 : base == GL_RGBA ? 4 : 0;
}

bool has_whole_bytes(const format::Description& layout) {
  const unsigned bits = layout.channels[0].bits;
  return bits % 8 == 0 && layout.bytes * 8U == bits * layout.channel_count;
}

GLenum view_class_of_size(unsigned bits) {
  switch (bits) {
    case 8: return GL_VIEW_CLASS_8_BITS;
    case 16: return GL_VIEW_CLASS_16_BITS;
    case 24: return GL_VIEW_CLASS_24_BITS;
    case 32: return GL_VIEW_CLASS_32_BITS;
    case 48: return GL_VIEW_CLASS_48_BITS;
    case 64: return GL_VIEW_CLASS_64_BITS;
    case 96: return GL_VIEW_CLASS_96_BITS;
    default: return GL_VIEW_CLASS_128_BITS;
  }
}

/// By the base 2 logarithms of the bytes in a channel, and of the number of channels.
constexpr GLenum image_classes[3][3] = {
    {GL_IMAGE_CLASS_1_X_8, GL_IMAGE_CLASS_2_X_8, GL_IMAGE_CLASS_4_X_8},
    {GL_IMAGE_CLASS_1_X_16, GL_IMAGE_CLASS_2_X_16, GL_IMAGE_CLASS_4_X_16},
    {GL_IMAGE_CLASS_1_X_32, GL_IMAGE_CLASS_2_X_32, GL_IMAGE_CLASS_4_X_32},
};

}  // namespace

Format InternalFormat::buffer_layout() const {
  return base == GL_RGB ? format::find(format::array(description().type(), 32, "rgb")) : layout;
}

bool InternalFormat::is_advised_in(Api api) const {
  return is_compressed() && exists_in(api) && (api >= Api::es || (compression_traits & advised) != 0);
}

bool InternalFormat::suits_volumes() const {
  return is_compressed() ? (compression_traits & volumes) != 0 : is_color();
}

GLenum InternalFormat::view_class() const {
  if (is_compressed()) return compressed_class;
  // ES has just the sized formats whose names say how they are stored.
  const unsigned components = rgba_components(base);
  if (!sized || components == 0 || !exists_in(Api::es)) return GL_NONE;
  const format::Description& stored = description();
  if (!has_whole_bytes(stored)) return stored.bytes == 4 && name != GL_RGB10 ? GL_VIEW_CLASS_32_BITS : GL_NONE;
  return view_class_of_size(components * stored.channels[0].bits);
}

GLenum InternalFormat::image_class() const {
  const format::Description& stored = description();
  if (name == GL_R11F_G11F_B10F) return GL_IMAGE_CLASS_11_11_10;
  if (view_class() == GL_NONE || is_compressed() || stored.srgb || base == GL_RGB || name == GL_BGRA8_EXT)
    return GL_NONE;
  if (!has_whole_bytes(stored)) return GL_IMAGE_CLASS_10_10_10_2;
  return image_classes[std::countr_zero(stored.channels[0].bits / 8U)][std::countr_zero(stored.channel_count)];
}

unsigned InternalFormat::bits(Component component) const {
  const unsigned stored = channel_of(*this, component).bits;
  if (stored == 0) return 0;
  // S3TC is reported with the precision of its blocks, not with that of the decoded texels.
  const auto s3tc = [&](unsigned alpha) {
    return component == Component::alpha ? alpha : component == Component::green ? 6 : 5;
  };
  switch (description().encoding) {
    case format::Encoding::dxt1:
    case format::Encoding::dxt1_alpha: return s3tc(1);
    case format::Encoding::dxt3: return s3tc(4);
    case format::Encoding::dxt5: return s3tc(8);
    default: return stored;
  }
}

GLenum InternalFormat::type(Component component) const {
  switch (channel_of(*this, component).type) {
    case ChannelType::unorm: return GL_UNSIGNED_NORMALIZED;
    case ChannelType::snorm: return GL_SIGNED_NORMALIZED;
    case ChannelType::uint: return GL_UNSIGNED_INT;
    case ChannelType::sint: return GL_INT;
    case ChannelType::sfloat:
    case ChannelType::ufloat: return GL_FLOAT;
    default: return GL_NONE;
  }
}

std::span<const InternalFormat> internal_formats() { return formats; }

const InternalFormat* find_internal_format(GLenum name) {
  const auto* found = std::ranges::lower_bound(formats, name, {}, &InternalFormat::name);
  return found != formats.end() && found->name == name ? found : nullptr;
}

const InternalFormat* find_internal_format(Api api, GLenum name) {
  if (const InternalFormat* found = find_internal_format(name)) return found->exists_in(api) ? found : nullptr;
  const auto* generic = std::ranges::find(generic_formats, name, &GenericFormat::name);
  if (generic == std::end(generic_formats) || (generic->apis & bit(api)) == 0) return nullptr;
  return find_internal_format(generic->stand_in);
}

GLenum reported_name(GLenum name, const InternalFormat& found) {
  return name == found.name || name <= 4 ? name : found.base;
}

const InternalFormat& internal_format_of(Format storage) {
  // The order of the components in memory does not matter to the application.
  const format::Description& wanted = format::describe(storage);
  const auto matches = [&](const InternalFormat& row) {
    const format::Description& layout = row.description();
    if (!row.sized || (row.apis & all) != all || layout.is_compressed() || layout.srgb != wanted.srgb) return false;
    for (unsigned i = 0; i < 4; ++i) {
      if (layout.component(i).bits != wanted.component(i).bits) return false;
    }
    return layout.type() == wanted.type() && layout.has_depth() == wanted.has_depth() &&
           layout.has_stencil() == wanted.has_stencil();
  };
  const auto* found = std::ranges::find_if(formats, matches);
  if (found == formats.end()) found = std::ranges::find(formats, storage, &InternalFormat::layout);
  assert(found != formats.end());
  return *found;
}

const InternalFormat& effective_format(const InternalFormat& format) {
  if (format.sized) return format;
  // Names that ask for fewer bits than their storage has come before the exact one.
  const auto found = std::find_if(formats.rbegin(), formats.rend(), [&](const InternalFormat& row) {
    return row.sized && row.layout == format.layout && (row.exists_in(Api::es) || !format.exists_in(Api::es));
  });
  return found == formats.rend() ? format : *found;
}

const InternalFormat* find_buffer_texture_format(Api api, GLenum name) {
  // GL 4.6 table 8.18: components that are whole bytes, and neither signed fractions nor sRGB.
  const InternalFormat* found = find_internal_format(name);
  if (!found || !found->exists_in(api) || !found->sized || !found->is_color() || found->is_compressed()) return nullptr;
  const format::Description& layout = found->description();
  if (!has_whole_bytes(layout) || layout.srgb || layout.type() == ChannelType::snorm) return nullptr;
  if (found->base == GL_RGB) return layout.bytes == 16 ? found : nullptr;
  if (api != Api::compat) return found->image_class() != GL_NONE ? found : nullptr;
  // Names that ask for fewer bits than their storage has come before the exact one.
  const auto same_storage = [&](const InternalFormat& row) { return row.sized && row.layout == found->layout; };
  return std::any_of(found + 1, formats.end(), same_storage) ? nullptr : found;
}

}  // namespace lp::gl
