#include "mesa/formats/internal_format.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace lp::gl {
namespace {

using format::ChannelType;

constexpr uint8_t bit(Api api) { return 1 << static_cast<unsigned>(api); }
constexpr uint8_t none = 0;
constexpr uint8_t compat = bit(Api::compat);
constexpr uint8_t desktop = compat | bit(Api::core);
constexpr uint8_t es = bit(Api::es);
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

}  // namespace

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
    if (!row.sized || row.apis != all || layout.is_compressed() || layout.srgb != wanted.srgb) return false;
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

const InternalFormat* find_buffer_texture_format(Api api, GLenum name) {
  // GL 4.6 table 8.18: one, two or four components that are whole bytes, and neither signed fractions nor sRGB.
  const InternalFormat* found = find_internal_format(name);
  if (!found || !found->exists_in(api) || !found->sized || !found->is_color() || found->is_compressed()) return nullptr;
  const format::Description& layout = found->description();
  const unsigned bits = layout.channels[0].bits;
  const bool whole_bytes = bits % 8 == 0 && layout.bytes * 8U == bits * layout.channel_count;
  if (!whole_bytes || found->base == GL_RGB || layout.srgb || layout.type() == ChannelType::snorm) return nullptr;
  // Names that ask for fewer bits than their storage has come before the exact one.
  const auto same_storage = [&](const InternalFormat& row) { return row.sized && row.layout == found->layout; };
  return std::any_of(found + 1, formats.end(), same_storage) ? nullptr : found;
}

}  // namespace lp::gl
