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

/// Sorted by name.
constexpr auto formats = [] {
  auto table = std::to_array<InternalFormat>({
#define LP_INTERNAL_FORMAT(name, base, layout, apis, render) {name, base, Format::layout, apis, render, true},
#define LP_UNSIZED_FORMAT(name, base, layout, apis, render) {name, base, Format::layout, apis, render, false},
#include "mesa/formats/internal_formats.def"
  });
  std::ranges::sort(table, {}, &InternalFormat::name);
  return table;
}();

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

GLenum compressed_view_class(const InternalFormat& format) {
  using enum format::Encoding;
  const format::Description& layout = format.description();
  if (rgba_components(format.base) == 0 || format.name == GL_ETC1_RGB8_OES) return GL_NONE;
  switch (layout.encoding) {
    case dxt1: return GL_VIEW_CLASS_S3TC_DXT1_RGB;
    case dxt1_alpha: return GL_VIEW_CLASS_S3TC_DXT1_RGBA;
    case dxt3: return GL_VIEW_CLASS_S3TC_DXT3_RGBA;
    case dxt5: return GL_VIEW_CLASS_S3TC_DXT5_RGBA;
    case rgtc: return format.base == GL_RED ? GL_VIEW_CLASS_RGTC1_RED : GL_VIEW_CLASS_RGTC2_RG;
    case bptc: return GL_VIEW_CLASS_BPTC_UNORM;
    case bptc_float:
    case bptc_ufloat: return GL_VIEW_CLASS_BPTC_FLOAT;
    case etc2: return GL_VIEW_CLASS_ETC2_RGB;
    case etc2_punchthrough: return GL_VIEW_CLASS_ETC2_RGBA;
    case etc2_alpha: return GL_VIEW_CLASS_ETC2_EAC_RGBA;
    case eac: return format.base == GL_RED ? GL_VIEW_CLASS_EAC_R11 : GL_VIEW_CLASS_EAC_RG11;
    // The low digit of the name counts the sizes of block.
    case astc: return GL_VIEW_CLASS_ASTC_4x4_RGBA + format.name % 16;
    default: return GL_NONE;
  }
}

}  // namespace

Format InternalFormat::buffer_layout() const {
  return base == GL_RGB ? format::find(format::array(description().type(), 32, "rgb")) : layout;
}

GLenum InternalFormat::view_class() const {
  if (is_compressed()) return compressed_view_class(*this);
  // ES has just the sized formats whose names say how they are stored.
  const unsigned components = rgba_components(base);
  if (!sized || components == 0 || !exists_in(Api::es)) return GL_NONE;
  const format::Description& stored = description();
  if (!has_whole_bytes(stored)) return stored.bytes == 4 && name != GL_RGB10 ? GL_VIEW_CLASS_32_BITS : GL_NONE;
  // From GL_VIEW_CLASS_128_BITS on.
  static constexpr std::array sizes{128U, 96U, 64U, 48U, 32U, 24U, 16U, 8U};
  return GL_VIEW_CLASS_128_BITS + (std::ranges::find(sizes, components * stored.channels[0].bits) - sizes.begin());
}

GLenum InternalFormat::image_class() const {
  const format::Description& stored = description();
  if (name == GL_R11F_G11F_B10F) return GL_IMAGE_CLASS_11_11_10;
  if (view_class() == GL_NONE || is_compressed() || stored.srgb || base == GL_RGB || name == GL_BGRA8_EXT)
    return GL_NONE;
  if (!has_whole_bytes(stored)) return GL_IMAGE_CLASS_10_10_10_2;
  // They go from four components to one, and from 32 bits to 8.
  return GL_IMAGE_CLASS_1_X_8 - 3 * std::countr_zero(stored.channels[0].bits / 8U) - stored.channel_count / 2;
}

unsigned InternalFormat::bits(Component component) const {
  const unsigned stored = channel_of(*this, component).bits;
  // S3TC is reported with the precision of its blocks, not with that of the decoded texels.
  const format::Encoding encoding = description().encoding;
  if (stored == 0 || encoding < format::Encoding::dxt1 || encoding > format::Encoding::dxt5) return stored;
  if (component != Component::alpha) return component == Component::green ? 6 : 5;
  return encoding == format::Encoding::dxt1_alpha ? 1 : encoding == format::Encoding::dxt3 ? 4 : stored;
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
