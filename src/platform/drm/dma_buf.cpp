#include "platform/drm/dma_buf.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "mesa/texture/foreign.h"
#include "platform/drawable.h"
#include "platform/drm/ioctl.h"
#include "platform/mapping.h"
#include "util/bits.h"

namespace lp::platform::drm {
namespace {

class MappedPlane {
 public:
  /// False if it cannot be read.
  bool map(const DmaBuf::Plane& plane, size_t row_bytes, size_t rows) {
    file_ = File(fcntl(plane.file, F_DUPFD_CLOEXEC, 0));
    offset_ = plane.offset;
    pitch_ = plane.pitch;
    const size_t end = offset_ + pitch_ * (rows - 1) + row_bytes;
    if (pitch_ < row_bytes || file_size() < end) return false;
    memory_ = Mapping(file_.get(), end);
    writable_ = static_cast<bool>(memory_);
    if (!writable_) memory_ = Mapping(file_.get(), end, PROT_READ);
    return static_cast<bool>(memory_);
  }

  /// A dma-buf keeps its size, but the owner of an ordinary file can cut it short.
  bool is_whole() const { return file_size() >= memory_.size(); }
  bool is_writable() const { return writable_; }
  int file() const { return file_.get(); }
  std::byte* row(size_t index) const { return memory_.data() + offset_ + index * pitch_; }
  ptrdiff_t pitch() const { return static_cast<ptrdiff_t>(pitch_); }

 private:
  size_t file_size() const {
    struct stat status {};
    return fstat(file_.get(), &status) == 0 ? status.st_size : 0;
  }

  File file_;
  Mapping memory_;
  size_t offset_ = 0;
  size_t pitch_ = 0;
  bool writable_ = false;
};

/// While it lives, the CPU may use the planes.
class CpuAccess {
 public:
  CpuAccess(std::span<const MappedPlane> planes, uint64_t direction) : planes_(planes), direction_(direction) {
    tell(DMA_BUF_SYNC_START);
  }
  CpuAccess(const CpuAccess&) = delete;
  CpuAccess& operator=(const CpuAccess&) = delete;
  ~CpuAccess() { tell(DMA_BUF_SYNC_END); }

  explicit operator bool() const { return std::ranges::all_of(planes_, &MappedPlane::is_whole); }

 private:
  void tell(uint64_t step) const {
    for (const MappedPlane& plane : planes_) synchronize(plane.file(), step | direction_);
  }

  std::span<const MappedPlane> planes_;
  uint64_t direction_;
};

class RgbMemory final : public gl::ForeignMemory {
 public:
  RgbMemory(MappedPlane plane, Format layout) : plane_(std::move(plane)), layout_(layout) {}

  void load(pipe::Context& pipe, const pipe::Surface& mirror) override {
    if (const CpuAccess access({&plane_, 1}, DMA_BUF_SYNC_READ); access) {
      pipe.write(mirror, bounds(mirror), {layout_, plane_.row(0), plane_.pitch()});
    }
  }

  void store(pipe::Context& pipe, const pipe::Surface& mirror) override {
    if (!plane_.is_writable()) return;
    if (const CpuAccess access({&plane_, 1}, DMA_BUF_SYNC_WRITE); access) {
      pipe.read(mirror, bounds(mirror), {layout_, plane_.row(0), plane_.pitch()});
    }
  }

 private:
  MappedPlane plane_;
  Format layout_;
};

class YuvMemory final : public gl::ForeignMemory {
 public:
  YuvMemory(std::vector<MappedPlane> planes, const YuvFormat& format, const YuvEncoding& encoding)
      : planes_(std::move(planes)), format_(format), decoder_(format, encoding) {}

  Format mirror_format() const { return decoder_.result_format(); }

  void load(pipe::Context& pipe, const pipe::Surface& mirror) override {
    constexpr int32_t band_rows = 64;  // Few enough to stay in the cache until they are written.
    const CpuAccess access(planes_, DMA_BUF_SYNC_READ);
    if (!access) return;
    const pipe::Rect whole = bounds(mirror);
    const size_t width = whole.x1;
    std::vector<uint32_t> band(width * std::min(band_rows, whole.y1));
    for (int32_t first = 0; first < whole.y1; first += band_rows) {
      const pipe::Rect area = whole & pipe::Rect{0, first, whole.x1, first + band_rows};
      for (int32_t y = area.y0; y < area.y1; ++y) decoder_.decode(rows_at(y), {&band[(y - first) * width], width});
      const auto stride = static_cast<ptrdiff_t>(width * sizeof band[0]);
      pipe.write(mirror, area, {mirror_format(), std::as_bytes(std::span(band)).data(), stride});
    }
  }

  /// GL cannot change an external texture.
  void store(pipe::Context& /*pipe*/, const pipe::Surface& /*mirror*/) override {}

 private:
  std::array<const std::byte*, 3> rows_at(size_t y) const {
    std::array<const std::byte*, 3> rows{};
    for (size_t i = 0; i < planes_.size(); ++i) rows[i] = planes_[i].row(i == 0 ? y : y / format_.chroma_height);
    return rows;
  }

  std::vector<MappedPlane> planes_;
  const YuvFormat& format_;
  YuvDecoder decoder_;
};

size_t row_bytes(const YuvFormat& format, unsigned plane, size_t width) {
  const auto bytes = [&](const Samples& samples, size_t count) {
    return samples.plane == plane ? count * samples.step : 0;
  };
  const auto chroma_samples = divide_up<size_t>(width, format.chroma_width);
  return std::max({bytes(format.y, width), bytes(format.u, chroma_samples), bytes(format.v, chroma_samples)});
}

std::shared_ptr<const gl::EglImage> import_rgb(const DmaBuf& buffer, const RgbFormat& format) {
  MappedPlane plane;
  if (!plane.map(buffer.planes[0], size_t{buffer.size.width} * format.bytes, buffer.size.height)) return nullptr;
  return gl::make_image(create_image(format.texture, buffer.size),
                        std::make_shared<RgbMemory>(std::move(plane), format.layout), false);
}

std::shared_ptr<const gl::EglImage> import_yuv(const DmaBuf& buffer, const YuvFormat& format) {
  std::vector<MappedPlane> planes(format.planes());
  for (unsigned i = 0; i < planes.size(); ++i) {
    const auto rows = divide_up<size_t>(buffer.size.height, i == 0 ? 1 : format.chroma_height);
    if (!planes[i].map(buffer.planes[i], row_bytes(format, i, buffer.size.width), rows)) return nullptr;
  }
  const auto memory = std::make_shared<YuvMemory>(std::move(planes), format, buffer.encoding);
  return gl::make_image(create_image(memory->mirror_format(), buffer.size), memory, true);
}

}  // namespace

unsigned plane_count(uint32_t fourcc) {
  if (const YuvFormat* yuv = find_format(yuv_formats, fourcc)) return yuv->planes();
  return find_format(rgb_formats, fourcc) != nullptr ? 1 : 0;
}

std::shared_ptr<const gl::EglImage> import_image(const DmaBuf& buffer) {
  if (const YuvFormat* yuv = find_format(yuv_formats, buffer.fourcc)) return import_yuv(buffer, *yuv);
  return import_rgb(buffer, *find_format(rgb_formats, buffer.fourcc));
}

}  // namespace lp::platform::drm
