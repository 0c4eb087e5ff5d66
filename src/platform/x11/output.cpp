#include "platform/x11/output.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "platform/drawable.h"
#include "platform/mapping.h"
#include "util/bits.h"

namespace lp::platform::x11 {
namespace {

using format::Format;

/// Memory that the server maps too (MIT-SHM 1.2).
class Segment {
 public:
  explicit Segment(const Connection& connection) : connection_(connection) {}
  Segment(const Segment&) = delete;
  Segment& operator=(const Segment&) = delete;
  ~Segment() { release(); }

  xcb_shm_seg_t id() const { return id_; }
  std::byte* data() const { return memory_.data(); }

  /// False if the server cannot share this much memory with the process.
  bool reserve(size_t size) {
    if (size <= memory_.size()) return true;
    release();
    size += size / 4;  // A window that is being dragged larger grows a little at each frame.
    File file = File::anonymous(size);
    memory_ = Mapping(file.get(), size);
    if (!memory_) return false;
    id_ = x.xcb_generate_id(connection_.xcb());
    return connection_.succeeds(x.xcb_shm_attach_fd_checked(connection_.xcb(), id_, file.release(), 1));
  }

 private:
  void release() {
    if (!memory_) return;
    if (connection_.is_open()) connection_.ignore(x.xcb_shm_detach_checked(connection_.xcb(), id_));
    memory_ = {};
  }

  const Connection& connection_;
  Mapping memory_;
  xcb_shm_seg_t id_ = 0;
};

enum class Row0 : uint8_t { bottom, top };

class XOutput final : public Output {
 public:
  XOutput(std::shared_ptr<Connection> connection, xcb_drawable_t drawable, uint8_t depth, Format format, Row0 row0)
      : connection_(std::move(connection)),
        xcb_(connection_->xcb()),
        drawable_(drawable),
        gc_(x.xcb_generate_id(xcb_)),
        depth_(depth),
        format_(format),
        row0_(row0),
        share_memory_(connection_->may_share_memory()),
        segments_{Segment(*connection_), Segment(*connection_)} {
    const uint32_t exposures = 0;
    connection_->ignore(x.xcb_create_gc_checked(xcb_, gc_, drawable, XCB_GC_GRAPHICS_EXPOSURES, &exposures));
  }

  ~XOutput() override {
    if (connection_->is_open()) connection_->ignore(x.xcb_free_gc_checked(xcb_, gc_));
  }

  std::optional<Size> size() override { return size_of(connection_->geometry(drawable_)); }

  // The one round trip of a frame runs while the frame is being finished and copied. Its reply also shows that the
  // server is done with the picture before, so the two segments can take turns without any other wait.
  std::optional<Size> present(pipe::Context& pipe, const Frame& frame) override {
    const pipe::Rect& area = frame.damage;
    if (area.empty() || !connection_->is_open()) return size();
    const size_t stride = row_bytes(area.width());
    Segment& segment = segments_[next_segment_];
    next_segment_ ^= 1;
    share_memory_ = share_memory_ && segment.reserve(stride * area.height());
    if (!share_memory_) private_memory_.resize(stride * area.height());

    const auto asked = x.xcb_get_geometry(xcb_, drawable_);
    x.xcb_flush(xcb_);
    std::byte* pixels = share_memory_ ? segment.data() : private_memory_.data();
    pipe.read(frame.image, area, rows(cheapest_equivalent(format_, frame.image), pixels, area));
    const auto geometry = connection_->geometry(asked);

    const auto top = static_cast<int16_t>(row0_ == Row0::top ? area.y0 : bounds(frame.image).y1 - area.y1);
    if (share_memory_) {
      connection_->ignore(x.xcb_shm_put_image_checked(xcb_, drawable_, gc_, area.width(), area.height(), 0, 0,
                                                      area.width(), area.height(), area.x0, top, depth_,
                                                      XCB_IMAGE_FORMAT_Z_PIXMAP, 0, segment.id(), 0));
    } else {
      send_in_bands(area, top);
    }
    x.xcb_flush(xcb_);
    return size_of(geometry);
  }

  void fetch(pipe::Context& pipe, const pipe::Surface& image) override {
    if (!connection_->is_open()) return;
    const pipe::Rect area = bounds(image);
    const auto asked = x.xcb_get_image(xcb_, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, 0, 0, area.x1, area.y1, ~0U);
    const Reply<xcb_get_image_reply_t> reply(x.xcb_get_image_reply(xcb_, asked, nullptr));
    if (!reply || size_t{reply->length} * 4 < row_bytes(area.x1) * area.y1) return;
    pipe.write(image, area, rows(format_, reinterpret_cast<const std::byte*>(x.xcb_get_image_data(reply.get())), area));
  }

 private:
  static std::optional<Size> size_of(const std::optional<Geometry>& geometry) {
    return geometry ? std::optional(geometry->size) : std::nullopt;
  }

  size_t row_bytes(int32_t width) const { return align_up<size_t>(width * format::describe(format_).bytes, 4); }

  template <typename Byte>
  pipe::HostRows<Byte> rows(Format format, Byte* pixels, const pipe::Rect& area) const {
    const size_t stride = row_bytes(area.width());
    if (row0_ == Row0::top) return {format, pixels, static_cast<ptrdiff_t>(stride)};
    return top_row_first(format, pixels, stride, area.height());
  }

  /// Requests have a greatest length.
  void send_in_bands(const pipe::Rect& area, int16_t top) {
    const size_t stride = row_bytes(area.width());
    const size_t room = size_t{x.xcb_get_maximum_request_length(xcb_)} * 4 - 2 * sizeof(xcb_put_image_request_t);
    const auto band = static_cast<int32_t>(std::clamp<size_t>(room / stride, 1, area.height()));
    for (int32_t row = 0; row < area.height(); row += band) {
      const int32_t count = std::min(band, area.height() - row);
      const auto* pixels = reinterpret_cast<const uint8_t*>(&private_memory_[row * stride]);
      connection_->ignore(x.xcb_put_image_checked(xcb_, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, gc_, area.width(), count,
                                                  area.x0, top + row, 0, depth_, count * stride, pixels));
    }
  }

  std::shared_ptr<Connection> connection_;
  xcb_connection_t* xcb_;
  xcb_drawable_t drawable_;
  xcb_gcontext_t gc_;
  uint8_t depth_;
  Format format_;
  Row0 row0_;
  bool share_memory_;
  std::array<Segment, 2> segments_;
  unsigned next_segment_ = 0;
  std::vector<std::byte> private_memory_;
};

std::unique_ptr<Output> make_output(const std::shared_ptr<Connection>& connection, xcb_drawable_t drawable,
                                    const std::optional<Geometry>& geometry, Row0 row0) {
  const Format format = geometry ? connection->pixel_format(geometry->depth) : Format::none;
  if (format == Format::none) return nullptr;
  return std::make_unique<XOutput>(connection, drawable, geometry->depth, format, row0);
}

}  // namespace

std::unique_ptr<Output> create_output(const std::shared_ptr<Connection>& connection, xcb_drawable_t drawable) {
  return make_output(connection, drawable, connection->geometry(drawable), Row0::bottom);
}

std::shared_ptr<PixmapMemory> PixmapMemory::open(const std::shared_ptr<Connection>& connection, xcb_pixmap_t pixmap) {
  const auto geometry = connection->geometry(pixmap);
  auto output = make_output(connection, pixmap, geometry, Row0::top);
  return output ? std::make_shared<PixmapMemory>(std::move(output), *geometry) : nullptr;
}

pipe::Surface PixmapMemory::create_mirror() const {
  return create_image(geometry_.depth == 32 ? Format::r8g8b8a8_unorm : Format::r8g8b8x8_unorm, geometry_.size);
}

void PixmapMemory::load(pipe::Context& pipe, const pipe::Surface& mirror) {
  const std::scoped_lock lock(mutex_);
  output_->fetch(pipe, mirror);
}

void PixmapMemory::store(pipe::Context& pipe, const pipe::Surface& mirror) {
  const std::scoped_lock lock(mutex_);
  output_->present(pipe, {mirror, bounds(mirror)});
}

}  // namespace lp::platform::x11
