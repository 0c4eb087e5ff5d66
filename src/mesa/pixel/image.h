#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "mesa/context/robustness.h"
#include "mesa/formats/pixel_format.h"
#include "mesa/pixel/state.h"

namespace lp::gl {

struct Buffer;

struct Extent {
  int32_t width = 0;
  int32_t height = 0;
  int32_t depth = 0;

  bool operator==(const Extent&) const = default;
  bool empty() const { return width <= 0 || height <= 0 || depth <= 0; }
  bool is_negative() const { return width < 0 || height < 0 || depth < 0; }
};

struct Offset {
  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;
};

/// Pixels in ordinary memory, which it borrows.
struct PixelImage {
  PixelFormat format;
  Extent size;
  std::byte* data = nullptr;  ///< The first pixel. Null if there are no pixels.
  ptrdiff_t row_stride = 0;
  ptrdiff_t image_stride = 0;
  uint8_t first_bit = 0;  ///< Of each row of a bitmap.
  bool swap_bytes = false;
  bool lsb_first = false;

  std::byte* row(int32_t y, int32_t z = 0) const { return data + y * row_stride + z * image_stride; }
  /// Of a bitmap.
  bool bit(const std::byte* row, int32_t x) const { return (row[(x + first_bit) / 8] & bit_mask(x)) != std::byte{}; }
  std::byte bit_mask(int32_t x) const {
    const int position = (x + first_bit) % 8;
    return static_cast<std::byte>(lsb_first ? 1 << position : 0x80 >> position);
  }
  PixelImage part(const Offset& offset, const Extent& extent) const;
  /// Whether the driver can read or write it as it is.
  bool is_plain() const { return format.plain != Format::none && !swap_bytes; }
};

/// How many blocks, whole or not, cover so many texels. A texel that is not compressed is a block.
Extent in_blocks(Format format, const Extent& texels);

/// An image with memory of its own, tightly packed and zero at first.
class PixelBuffer : public PixelImage {
 public:
  PixelBuffer(const PixelFormat& pixel_format, const Extent& extent);
  PixelBuffer(Format plain, const Extent& extent) : PixelBuffer(PixelFormat::of(plain), extent) {}

 private:
  std::unique_ptr<std::byte[]> memory_;
};

// These find the application's memory through the pixel store state and the pixel buffer of one direction. They give
// nothing, and raise the error, if the buffer is mapped or too small. The size must not be negative.
// A capacity limits only client memory.
std::optional<PixelImage> unpack_source(Context& ctx, const PixelFormat& format, unsigned dimensions,
                                        const Extent& size, const void* pointer);
std::optional<PixelImage> pack_destination(Context& ctx, const PixelFormat& format, unsigned dimensions,
                                           const Extent& size, void* pointer, Capacity capacity = {});
/// The same for a compressed image of `size` texels. Each pixel of the result is a block.
std::optional<PixelImage> unpack_blocks(Context& ctx, Format format, unsigned dimensions, const Extent& size,
                                        const void* pointer);
std::optional<PixelImage> pack_blocks(Context& ctx, Format format, unsigned dimensions, const Extent& size,
                                      void* pointer, Capacity capacity);
/// The same for bytes that the pixel store state does not apply to. The result may be null.
std::optional<const std::byte*> unpack_bytes(Context& ctx, const void* pointer, size_t size);
std::optional<std::byte*> pack_bytes(Context& ctx, void* pointer, size_t size, Capacity capacity = {});

/// For display lists: a copy of the pixels that a command would read now, to be given to it under TightUnpack.
/// It is empty if there are none, or if the command's arguments are wrong. Only a bad pixel buffer raises an error.
std::optional<std::vector<std::byte>> capture_pixels(Context& ctx, unsigned dimensions, const Extent& size,
                                                     GLenum format, GLenum type, const void* pointer);

/// While it lives, pixels are unpacked from client memory with no padding.
class TightUnpack {
 public:
  explicit TightUnpack(Context& ctx);
  TightUnpack(const TightUnpack&) = delete;
  TightUnpack& operator=(const TightUnpack&) = delete;
  ~TightUnpack();

 private:
  Context& ctx_;
  PixelStore store_;
  std::shared_ptr<Buffer> buffer_;
};

}  // namespace lp::gl
