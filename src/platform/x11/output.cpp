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
    File file = anonymous_file(size);
    memory_ = Mapping(file.get(), size);
    if (!memory_) return false;
    id_ = x.xcb_generate_id(connection_.xcb());
    if (!connection_.succeeds(x.xcb_shm_attach_fd_checked(connection_.xcb(), id_, file.release(), 1))) memory_ = {};
    return static_cast<bool>(memory_);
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
        segments_{Segment(*connection_), Segment(*connection_)} {
    const uint32_t exposures = 0;
    connection_->ignore(x.xcb_create_gc_checked(xcb_, gc_, drawable, XCB_GC_GRAPHICS_EXPOSURES, &exposures));
  }

  ~XOutput() override {
    if (connection_->is_open()) connection_->ignore(x.xcb_free_gc_checked(xcb_, gc_));
  }

  std::optional<Size> size() override {
    return connection_->is_open() ? connection_->answer(connection_->ask_size(drawable_)) : std::nullopt;
  }

  // The one round trip of a frame runs while the frame is being finished and copied. Its reply also shows that the
  // server is done with the picture before, so the two segments can take turns without any other wait.
  std::optional<Size> present(pipe::Context& pipe, const Frame& frame) override {
    const pipe::Surface& image = frame.image;
    const Damage& damage = frame.damage;
    if (damage.empty() || !connection_->is_open()) return size();
    size_t total = 0;
    for (const pipe::Rect& area : damage) total += bytes_of(area);
    std::byte* const memory = next_memory(total);

    const auto question = connection_->ask_size(drawable_);
    for (std::byte* pixels = memory; const pipe::Rect& area : damage) {
      pipe.read(image, area, rows(cheapest_equivalent(format_, image), pixels, area));
      pixels += bytes_of(area);
    }
    const std::optional<Size> size_now = connection_->answer(question);

    for (size_t offset = 0; const pipe::Rect& area : damage) {
      const int32_t top = row0_ == Row0::top ? area.y0 : bounds(image).y1 - area.y1;
      if (*share_memory_) {
        send_shared(area, top, offset);
      } else {
        send_in_bands(area, top, memory + offset);
      }
      offset += bytes_of(area);
    }
    x.xcb_flush(xcb_);
    return size_now;
  }

  void fetch(pipe::Context& pipe, const pipe::Surface& image) override {
    if (!connection_->is_open()) return;
    const pipe::Rect area = bounds(image);
    const auto asked = x.xcb_get_image(xcb_, XCB_IMAGE_FORMAT_Z_PIXMAP, drawable_, 0, 0, area.x1, area.y1, ~0U);
    const Reply<xcb_get_image_reply_t> reply(x.xcb_get_image_reply(xcb_, asked, nullptr));
    if (!reply || size_t{reply->length} * 4 < bytes_of(area)) return;
    pipe.write(image, area, rows(format_, reinterpret_cast<const std::byte*>(x.xcb_get_image_data(reply.get())), area));
  }

 private:
  /// Room for a frame, which the server is not reading.
  std::byte* next_memory(size_t size) {
    if (!share_memory_) share_memory_ = connection_->may_share_memory();
    turn_ ^= 1;
    share_memory_ = *share_memory_ && segments_[turn_].reserve(size);
    if (*share_memory_) return segments_[turn_].data();
    private_memory_.resize(size);
    return private_memory_.data();
  }

  size_t row_bytes(int32_t width) const {
    return align_up<size_t>(width * format::describe(format_).bytes, row_alignment);
  }
  size_t bytes_of(const pipe::Rect& area) const { return row_bytes(area.width()) * area.height(); }

  template <typename Byte>
  pipe::HostRows<Byte> rows(Format format, Byte* pixels, const pipe::Rect& area) const {
    const size_t stride = row_bytes(area.width());
    if (row0_ == Row0::top) return {format, pixels, static_cast<ptrdiff_t>(stride)};
    return top_row_first(format, pixels, stride, area.height());
  }

  void send_shared(const pipe::Rect& area, int32_t top, size_t offset) {
    connection_->ignore(x.xcb_shm_put_image_checked(xcb_, drawable_, gc_, area.width(), area.height(), 0, 0,
                                                    area.width(), area.height(), area.x0, top, depth_,
                                                    XCB_IMAGE_FORMAT_Z_PIXMAP, 0, segments_[turn_].id(), offset));
  }

  /// Requests have a greatest length.
  void send_in_bands(const pipe::Rect& area, int32_t top, const std::byte* first_row) {
    const size_t stride = row_bytes(area.width());
    const size_t room = size_t{x.xcb_get_maximum_request_length(xcb_)} * 4 - 2 * sizeof(xcb_put_image_request_t);
    const auto band = static_cast<int32_t>(std::clamp<size_t>(room / stride, 1, area.height()));
    for (int32_t row = 0; row < area.height(); row += band) {
      const int32_t count = std::min(band, area.height() - row);
      const auto* pixels = reinterpret_cast<const uint8_t*>(first_row + row * stride);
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
  std::optional<bool> share_memory_;  ///< Unknown until a frame is shown.
  std::array<Segment, 2> segments_;
  unsigned turn_ = 0;  ///< The segment of the last frame.
  std::vector<std::byte> private_memory_;
};

Opened make_output(const std::shared_ptr<Connection>& connection, xcb_drawable_t drawable,
                   const Description& description, Row0 row0) {
  const Format format = connection->pixel_format(description.depth, description.visual);
  if (format == Format::none) return {.is_mismatch = true};
  return {std::make_unique<XOutput>(connection, drawable, description.depth, format, row0)};
}

}  // namespace

Opened open_output(const std::shared_ptr<Connection>& connection, xcb_drawable_t drawable,
                   const Description& description) {
  return make_output(connection, drawable, description, Row0::bottom);
}

std::shared_ptr<PixmapMemory> PixmapMemory::open(const std::shared_ptr<Connection>& connection, xcb_pixmap_t pixmap) {
  const auto found = connection->describe(pixmap);
  if (!found || found->is_window()) return nullptr;
  auto output = make_output(connection, pixmap, *found, Row0::top).output;
  return output ? std::make_shared<PixmapMemory>(std::move(output), *found) : nullptr;
}

pipe::Surface PixmapMemory::create_mirror() const {
  return create_image(pixmap_.depth == 32 ? Format::r8g8b8a8_unorm : Format::r8g8b8x8_unorm, pixmap_.size);
}

void PixmapMemory::load(pipe::Context& pipe, const pipe::Surface& mirror) {
  const std::scoped_lock lock(mutex_);
  output_->fetch(pipe, mirror);
}

void PixmapMemory::store(pipe::Context& pipe, const pipe::Surface& mirror) {
  const std::scoped_lock lock(mutex_);
  output_->present(pipe, {mirror, Damage(bounds(mirror))});
}

}  // namespace lp::platform::x11
