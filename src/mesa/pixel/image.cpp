#include "mesa/pixel/image.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "mesa/buffer/buffer.h"
#include "mesa/pixel/convert.h"
#include "util/bits.h"

namespace lp::gl {
namespace {

/// Products of three sizes chosen by the application do not fit in 64 bits.
__extension__ using Wide = unsigned __int128;

Wide row_bytes(const PixelFormat& format, Wide pixels) {
  return format.is_bitmap() ? (pixels + 7) / 8 : pixels * format.layout.bytes;
}

/// Where an image lies, from the application's pointer (GL 4.6 section 8.4.4.1).
struct Placement {
  Wide first;
  Wide end;
  Wide row_stride;
  Wide image_stride;
};

Placement place(const PixelStore& store, const PixelFormat& format, unsigned dimensions, const Extent& size) {
  const Wide row = row_bytes(format, store.row_length > 0 ? store.row_length : size.width);
  const Wide row_stride = (row + store.alignment - 1) & ~Wide(store.alignment - 1);
  const Wide image_stride = row_stride * (dimensions == 3 && store.image_height > 0 ? store.image_height : size.height);
  const Wide first_row = row_stride * store.skip_rows + (dimensions == 3 ? image_stride * store.skip_images : 0);
  const Wide last_row = first_row + image_stride * (size.depth - 1) + row_stride * (size.height - 1);
  const Wide skipped = format.is_bitmap() ? store.skip_pixels / 8 : row_bytes(format, store.skip_pixels);
  return {first_row + skipped, last_row + row_bytes(format, Wide(store.skip_pixels) + size.width), row_stride,
          image_stride};
}

bool fits_client_memory(Context& ctx, Wide size, GLsizei capacity) {
  return ctx.buffers.pixel_pack || size <= Wide(std::max(capacity, 0)) ||
         ctx.fail(GL_INVALID_OPERATION, "the result needs more than the {} bytes that there is room for", capacity);
}

/// The address of `size` bytes, which are in client memory unless there is a buffer.
std::optional<std::byte*> locate(Context& ctx, Buffer* buffer, pipe::Access access, const void* pointer, Wide size,
                                 unsigned alignment) {
  if (!buffer) return static_cast<std::byte*>(const_cast<void*>(pointer));
  const auto offset = reinterpret_cast<uintptr_t>(pointer);
  if (buffer->is_mapped()) {
    ctx.invalid_operation("the pixel buffer is mapped");
  } else if (offset % alignment != 0) {
    ctx.invalid_operation("offset {} into the pixel buffer is not a multiple of {}", offset, alignment);
  } else if (size == 0) {
    return nullptr;
  } else if (offset + size > buffer->size()) {
    ctx.invalid_operation("the pixels go past the end of the pixel buffer, which has {} bytes", buffer->size());
  } else {
    return ctx.pipe->map(*buffer->storage, access) + offset;
  }
  return std::nullopt;
}

std::optional<PixelImage> locate_image(Context& ctx, const PixelStore& store, Buffer* buffer, pipe::Access access,
                                       const PixelFormat& format, unsigned dimensions, const Extent& size,
                                       const void* pointer) {
  const Placement placement = size.empty() ? Placement{} : place(store, format, dimensions, size);
  const std::optional<std::byte*> start = locate(ctx, buffer, access, pointer, placement.end, format.element_bytes);
  if (!start) return std::nullopt;
  if (!*start || size.empty()) return PixelImage{format, size};
  PixelImage image{.format = format,
                   .size = size,
                   .data = *start + static_cast<size_t>(placement.first),
                   .row_stride = static_cast<ptrdiff_t>(placement.row_stride),
                   .image_stride = static_cast<ptrdiff_t>(placement.image_stride),
                   .first_bit = static_cast<uint8_t>(format.is_bitmap() ? store.skip_pixels % 8 : 0),
                   .swap_bytes = store.swap_bytes && format.element_bytes > 1,
                   .lsb_first = store.lsb_first};
  if (store.invert) {
    image.data = image.row(size.height - 1);
    image.row_stride = -image.row_stride;
  }
  return image;
}

/// The store state in units of blocks (GL 4.6 section 8.7). Nothing after an error.
std::optional<PixelStore> block_store(Context& ctx, const PixelStore& store, Format format, unsigned dimensions) {
  const bool has_width = store.block_bytes != 0 && store.block_width != 0;
  const bool has_height = store.block_bytes != 0 && store.block_height != 0 && dimensions > 1;
  const bool has_depth = store.block_bytes != 0 && store.block_depth != 0 && dimensions > 2;
  if ((has_width && store.skip_pixels % store.block_width != 0) ||
      (has_height && store.skip_rows % store.block_height != 0) ||
      (has_depth && store.skip_images % store.block_depth != 0)) {
    ctx.invalid_operation("the pixels that are skipped are not whole blocks");
    return std::nullopt;
  }
  const Extent whole = in_blocks(format, {has_width ? store.row_length : 0, has_height ? store.image_height : 0});
  const Extent skip = in_blocks(format, {has_width ? store.skip_pixels : 0, has_height ? store.skip_rows : 0});
  return PixelStore{.alignment = 1,
                    .row_length = whole.width,
                    .image_height = whole.height,
                    .skip_pixels = skip.width,
                    .skip_rows = skip.height,
                    .skip_images = has_depth ? store.skip_images : 0};
}

std::optional<PixelImage> locate_destination(Context& ctx, const PixelStore& store, const PixelFormat& format,
                                             unsigned dimensions, const Extent& size, void* pointer,
                                             Capacity capacity) {
  if (capacity && *capacity < 0) {
    ctx.invalid_value("the size of the result is negative");
    return std::nullopt;
  }
  if (capacity && !size.empty() && !fits_client_memory(ctx, place(store, format, dimensions, size).end, *capacity)) {
    return std::nullopt;
  }
  return locate_image(ctx, store, ctx.buffers.pixel_pack.get(), pipe::Access::write, format, dimensions, size, pointer);
}

/// Throws if the image could not be in memory.
size_t tight_bytes(const PixelFormat& format, const Extent& size) {
  const Wide bytes = size.empty() ? 0 : row_bytes(format, size.width) * size.height * size.depth;
  if (bytes > PTRDIFF_MAX) throw std::bad_alloc();
  return static_cast<size_t>(bytes);
}

PixelImage tight_image(const PixelFormat& format, const Extent& size, std::byte* data) {
  const auto row = static_cast<ptrdiff_t>(row_bytes(format, size.width));
  return {format, size, data, row, row * size.height};
}

}  // namespace

PixelImage PixelImage::part(const Offset& offset, const Extent& extent) const {
  PixelImage result = *this;
  result.size = extent;
  if (!data) return result;
  result.data = row(offset.y, offset.z);
  if (format.is_bitmap()) {
    result.data += (offset.x + first_bit) / 8;
    result.first_bit = (offset.x + first_bit) % 8;
  } else {
    result.data += ptrdiff_t{offset.x} * format.layout.bytes;
  }
  return result;
}

Extent in_blocks(Format format, const Extent& texels) {
  const format::Description& layout = format::describe(format);
  return {static_cast<int32_t>(divide_up<int64_t>(texels.width, layout.block_width)),
          static_cast<int32_t>(divide_up<int64_t>(texels.height, layout.block_height)), texels.depth};
}

PixelBuffer::PixelBuffer(const PixelFormat& pixel_format, const Extent& extent)
    : memory_(std::make_unique<std::byte[]>(tight_bytes(pixel_format, extent))) {
  static_cast<PixelImage&>(*this) = tight_image(pixel_format, extent, memory_.get());
}

std::optional<PixelImage> unpack_source(Context& ctx, const PixelFormat& format, unsigned dimensions,
                                        const Extent& size, const void* pointer) {
  return locate_image(ctx, ctx.pixel.unpack, ctx.buffers.pixel_unpack.get(), pipe::Access::read, format, dimensions,
                      size, pointer);
}

std::optional<PixelImage> pack_destination(Context& ctx, const PixelFormat& format, unsigned dimensions,
                                           const Extent& size, void* pointer, Capacity capacity) {
  return locate_destination(ctx, ctx.pixel.pack, format, dimensions, size, pointer, capacity);
}

std::optional<PixelImage> unpack_blocks(Context& ctx, Format format, unsigned dimensions, const Extent& size,
                                        const void* pointer) {
  const std::optional<PixelStore> store = block_store(ctx, ctx.pixel.unpack, format, dimensions);
  if (!store) return std::nullopt;
  return locate_image(ctx, *store, ctx.buffers.pixel_unpack.get(), pipe::Access::read, PixelFormat::of(format),
                      dimensions, in_blocks(format, size), pointer);
}

std::optional<PixelImage> pack_blocks(Context& ctx, Format format, unsigned dimensions, const Extent& size,
                                      void* pointer, Capacity capacity) {
  const std::optional<PixelStore> store = block_store(ctx, ctx.pixel.pack, format, dimensions);
  if (!store) return std::nullopt;
  return locate_destination(ctx, *store, PixelFormat::of(format), dimensions, in_blocks(format, size), pointer,
                            capacity);
}

std::optional<const std::byte*> unpack_bytes(Context& ctx, const void* pointer, size_t size) {
  return locate(ctx, ctx.buffers.pixel_unpack.get(), pipe::Access::read, pointer, size, 1);
}

std::optional<std::byte*> pack_bytes(Context& ctx, void* pointer, size_t size, Capacity capacity) {
  if (capacity && !fits_client_memory(ctx, size, *capacity)) return std::nullopt;
  return locate(ctx, ctx.buffers.pixel_pack.get(), pipe::Access::write, pointer, size, 1);
}

std::optional<std::vector<std::byte>> capture_pixels(Context& ctx, unsigned dimensions, const Extent& size,
                                                     GLenum format, GLenum type, const void* pointer) {
  const PixelFormatResult described = describe_pixels(ctx.api, format, type);
  if (described.error != GL_NO_ERROR || size.empty()) return std::vector<std::byte>();
  const std::optional<PixelImage> source = unpack_source(ctx, described.format, dimensions, size, pointer);
  if (!source) return std::nullopt;
  std::vector<std::byte> bytes(source->data ? tight_bytes(source->format, size) : 0);
  if (source->data) copy_image(tight_image(source->format, size, bytes.data()), *source);
  return bytes;
}

TightUnpack::TightUnpack(Context& ctx)
    : ctx_(ctx),
      store_(std::exchange(ctx.pixel.unpack, {.alignment = 1})),
      buffer_(std::move(ctx.buffers.pixel_unpack)) {}

TightUnpack::~TightUnpack() {
  ctx_.pixel.unpack = store_;
  ctx_.buffers.pixel_unpack = std::move(buffer_);
}

}  // namespace lp::gl
