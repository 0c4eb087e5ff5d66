#include "mesa/pixel/store.h"

#include <algorithm>
#include <bit>

#include "mesa/pixel/state.h"

namespace lp::gl {
namespace {

/// A parameter is either a number or a flag.
struct Parameter {
  GLenum pack;
  GLenum unpack;
  GLint PixelStore::*number = nullptr;
  bool PixelStore::*flag = nullptr;
};

constexpr Parameter parameters[] = {
    {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, &PixelStore::alignment},
    {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, &PixelStore::row_length},
    {GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, &PixelStore::skip_pixels},
    {GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS, &PixelStore::skip_rows},
    {GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, &PixelStore::image_height},
    {GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES, &PixelStore::skip_images},
    {GL_PACK_COMPRESSED_BLOCK_WIDTH, GL_UNPACK_COMPRESSED_BLOCK_WIDTH, &PixelStore::block_width},
    {GL_PACK_COMPRESSED_BLOCK_HEIGHT, GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, &PixelStore::block_height},
    {GL_PACK_COMPRESSED_BLOCK_DEPTH, GL_UNPACK_COMPRESSED_BLOCK_DEPTH, &PixelStore::block_depth},
    {GL_PACK_COMPRESSED_BLOCK_SIZE, GL_UNPACK_COMPRESSED_BLOCK_SIZE, &PixelStore::block_bytes},
    {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, nullptr, &PixelStore::swap_bytes},
    {GL_PACK_LSB_FIRST, GL_UNPACK_LSB_FIRST, nullptr, &PixelStore::lsb_first},
    {GL_PACK_INVERT_MESA, GL_PACK_INVERT_MESA, nullptr, &PixelStore::invert},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_PACK_REVERSE_ROW_ORDER_ANGLE, nullptr, &PixelStore::invert},
};

const Parameter* find_parameter(GLenum name) {
  return std::ranges::find_if(parameters, [&](const Parameter& row) { return row.pack == name || row.unpack == name; });
}

PixelStore& store_of(Context& ctx, const Parameter& parameter, GLenum name) {
  return name == parameter.pack ? ctx.pixel.pack : ctx.pixel.unpack;
}

}  // namespace

void set_pixel_store(Context& ctx, GLenum name, const Params& value) {
  const Parameter* parameter = find_parameter(name);
  if (parameter == std::end(parameters) || !ctx.knows(name)) return ctx.invalid_enum("pixel store parameter", name);
  PixelStore& store = store_of(ctx, *parameter, name);
  if (parameter->flag) {
    store.*parameter->flag = value.as_bool();
    return;
  }
  const GLint number = value.as_int();
  const bool is_alignment = parameter->number == &PixelStore::alignment;
  if (number < 0 || (is_alignment && (number > 8 || !std::has_single_bit(static_cast<unsigned>(number))))) {
    return ctx.invalid_value("{} cannot be {}", Enum{name}, number);
  }
  store.*parameter->number = number;
}

GLint pixel_store_value(Context& ctx, GLenum name) {
  const Parameter& parameter = *find_parameter(name);
  const PixelStore& store = store_of(ctx, parameter, name);
  return parameter.flag ? GLint{store.*parameter.flag} : store.*parameter.number;
}

}  // namespace lp::gl
