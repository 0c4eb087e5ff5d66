#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "gallium/pipe/draw.h"
#include "gallium/pipe/sampler.h"
#include "gallium/pipe/state.h"

namespace lp::pipe {

/// Rows of texels in ordinary memory, in any uncompressed format. format::convert_row says how they are converted.
template <typename Byte>
struct HostRows {
  Format format = Format::none;
  Byte* data = nullptr;  ///< The lowest row of the rectangle.
  ptrdiff_t stride = 0;  ///< To the row above; it may be negative.
};

enum class Access : uint8_t {
  read,
  write,           ///< Reading too.
  discard,         ///< The old contents may be lost.
  unsynchronized,  ///< The caller knows that no queued work touches the bytes that it uses.
  persistent,      ///< As `write`. From now on the caller may also change the bytes between any two calls, unannounced.
};

/// The parts of a depth and stencil texel that an operation changes.
enum class Aspects : uint8_t { all, depth, stencil };

/// What went wrong with work after the call that queued it had returned.
enum class Fault : uint8_t {
  none,
  out_of_memory,  ///< Some pixels were not written.
  timed_out,      ///< A draw passed the user's time limit. The context drops all work from then on.
};

/// A queue of rendering, for one thread at a time. Calls take effect as if in order.
/// Setters are cheap, and cheaper when nothing changes. Anything may throw std::bad_alloc.
class Context {
 public:
  virtual ~Context() = default;

  /// Without a fragment shader, only depth and stencil are drawn.
  virtual void set_shader(Stage stage, const std::shared_ptr<Shader>& shader) = 0;
  /// Constant buffer 0. Draws copy from it: it must be valid at each, and be set again when its contents change.
  virtual void set_constants(Stage stage, std::span<const std::byte> constants) = 0;
  /// `slot` is 1 or more. The driver trims the range to the buffer, which may be absent.
  virtual void set_constant_buffer(Stage stage, unsigned slot, const std::shared_ptr<Buffer>& buffer, size_t offset,
                                   size_t size) = 0;
  virtual void set_sampler(Stage stage, unsigned unit, const SamplerView& view, const SamplerState& state) = 0;
  /// The driver trims the range to the buffer, which may be absent.
  virtual void set_storage_buffer(Stage stage, unsigned slot, const std::shared_ptr<Buffer>& buffer, size_t offset,
                                  size_t size) = 0;
  virtual void set_image(Stage stage, unsigned slot, const ImageView& view) = 0;

  virtual void set_vertex_array(unsigned slot, const VertexArray& array) = 0;
  /// A bit for each slot that reads its array. The other slots give every vertex their value.
  virtual void set_enabled_arrays(uint32_t slots) = 0;
  virtual void set_vertex_value(unsigned slot, const Bits4& value) = 0;

  /// For patches that meet no control shader.
  virtual void set_tessellation_levels(const TessellationLevels& levels) = 0;
  virtual void set_rasterizer(const Rasterizer& state) = 0;
  virtual void set_viewport(unsigned index, const Viewport& viewport) = 0;
  /// They apply to Semantic::clip_vertex, or without one to the position.
  virtual void set_clip_planes(std::span<const Vec4, max_clip_planes> planes) = 0;
  virtual void set_polygon_stipple(const PolygonStipple& pattern) = 0;
  virtual void set_tests(const Tests& state) = 0;
  virtual void set_blend(const Blend& state) = 0;
  virtual void set_framebuffer(const Framebuffer& framebuffer) = 0;
  /// Borrowed until it is replaced; null for none.
  virtual void set_stream_output(StreamOutput* output) = 0;
  virtual void set_primitive_sink(PrimitiveSink* sink) = 0;
  /// While paused, draws count towards no query: for draws that the application did not ask for.
  virtual void pause_queries(bool paused) = 0;

  /// A draw may sample what earlier ones have drawn to its own targets: there is no need for a barrier.
  virtual void draw(const Draw& draw) = 0;
  /// Runs so many workgroups of the compute shader.
  virtual void dispatch(const std::array<uint32_t, 3>& groups) = 0;
  /// All later work sees what shaders have stored so far. Maps and transfers see it without this.
  virtual void memory_barrier() = 0;

  /// Clears every layer and sample of a surface, bound or not, within `area`, which is trimmed to it.
  virtual void clear_color(const Surface& surface, const Rect& area, const Bits4& color, uint8_t write_mask) = 0;
  /// A `stencil_mask` of zero leaves the stencil alone.
  virtual void clear_depth_stencil(const Surface& surface, const Rect& area, std::optional<float> depth,
                                   uint8_t stencil, uint8_t stencil_mask) = 0;

  // These three act on a surface's first layer, and need their rectangles to lie inside it.
  /// Samples are resolved: colours are averaged, and integers, depth and stencil come from sample 0.
  virtual void read(const Surface& surface, const Rect& area, const HostRows<std::byte>& rows) = 0;
  /// Writes every sample.
  virtual void write(const Surface& surface, const Rect& area, const HostRows<const std::byte>& rows) = 0;
  /// Sample by sample if the counts agree, otherwise as read() and then write(). The two areas may overlap.
  virtual void copy(const Surface& to, int32_t x, int32_t y, const Surface& from, const Rect& area,
                    Aspects aspects) = 0;

  /// The start of a buffer's bytes, which never move.
  virtual std::byte* map(Buffer& buffer, Access access) = 0;
  /// Cheaper than a map while queued draws read the buffer.
  virtual void write(Buffer& buffer, size_t offset, std::span<const std::byte> data) = 0;

  /// `stream` is for the kinds that count the primitives of one.
  virtual std::shared_ptr<Query> create_query(QueryKind kind, unsigned stream = 0) = 0;
  /// Queries may overlap. A timestamp has only an end.
  virtual void begin_query(const std::shared_ptr<Query>& query) = 0;
  virtual void end_query(const std::shared_ptr<Query>& query) = 0;
  /// Nothing if `wait` is false and the result is not ready yet; asking again and again gets it. Times are in ns.
  virtual std::optional<uint64_t> query_result(Query& query, bool wait) = 0;

  /// Submits all work so far. From then on, other contexts that use its results wait for it by themselves.
  virtual std::shared_ptr<Fence> flush() = 0;
  /// Of the work that has run so far. Running out of memory is told once.
  virtual Fault take_fault() = 0;
  /// Marks the end of a frame, for the statistics.
  virtual void end_frame() = 0;
};

}  // namespace lp::pipe
