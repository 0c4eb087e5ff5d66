#include "mesa/texture/paletted.h"

#include <cstring>
#include <utility>

#include "mesa/texture/texels.h"

namespace lp::gl {
namespace {

/// The names go through these for indices of 4 bits, and again for those of 8.
constexpr FormatAndType palette_pixels[] = {{GL_RGB, GL_UNSIGNED_BYTE},
                                            {GL_RGBA, GL_UNSIGNED_BYTE},
                                            {GL_RGB, GL_UNSIGNED_SHORT_5_6_5},
                                            {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
                                            {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1}};

/// Rows are not padded.
size_t index_bytes(const Extent& size, unsigned bits) { return (size_t{bits} * size.width * size.height + 7) / 8; }

void look_up(const PixelImage& to, const std::byte* palette, const std::byte* indices, unsigned bits) {
  const size_t bytes = to.format.layout.bytes;
  for (size_t i = 0; i < size_t{1} * to.size.width * to.size.height; ++i) {
    const std::byte index = bits == 8 ? indices[i] : i % 2 == 0 ? indices[i / 2] >> 4 : indices[i / 2] & std::byte{15};
    std::memcpy(to.data + i * bytes, palette + std::to_integer<size_t>(index) * bytes, bytes);
  }
}

}  // namespace

bool is_paletted(const Context& ctx, GLenum format) {
  return ctx.is_es1() && format >= GL_PALETTE4_RGB8_OES && format <= GL_PALETTE8_RGB5_A1_OES;
}

void paletted_tex_image(Context& ctx, const TextureRef& ref, GLint level, GLenum format, const Extent& size,
                        GLint border, GLsizei bytes, const void* data) {
  const unsigned bits = format < GL_PALETTE8_RGB8_OES ? 4 : 8;
  const auto [base, type] = palette_pixels[(format - GL_PALETTE4_RGB8_OES) % std::size(palette_pixels)];
  const PixelFormat pixels = describe_pixels(ctx.api, base, type).format;
  const ImageRequest request{ref, 0, es_effective_format(*find_internal_format(base), base, type), base, size, border};
  if (!admit_image(ctx, request)) return;
  const int64_t levels = 1 - int64_t{level};
  if (levels < 1 || levels > full_level_count(ref.target, size) + size.empty()) {
    return ctx.invalid_value("the level must be zero, or minus one that the size has");
  }
  const size_t palette_bytes = size_t{pixels.layout.bytes} << bits;
  const auto size_of = [&](unsigned index) { return index == 0 ? size : minify(ref.target, size, index); };
  size_t needed = palette_bytes;
  for (unsigned i = 0; i < levels; ++i) needed += index_bytes(size_of(i), bits);
  if (std::cmp_not_equal(bytes, needed)) return ctx.invalid_value("the images have {} bytes, not {}", needed, bytes);

  const auto* palette = static_cast<const std::byte*>(data);
  size_t done = palette_bytes;
  for (unsigned i = 0; i < levels; done += index_bytes(size_of(i++), bits)) {
    ImageShape shape = request.shape();
    shape.size = size_of(i);
    define_image(ctx, ref.texture, i, ref.face, shape);
    if (!palette) continue;
    const PixelBuffer colors(pixels, shape.size);
    look_up(colors, palette, palette + done, bits);
    write_texels(ctx, Region::whole(ref.texture, i, ref.face), colors, {});
  }
  if (levels == 1) texels_changed(ctx, Region::whole(ref.texture, 0, ref.face));
}

}  // namespace lp::gl
