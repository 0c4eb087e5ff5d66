#include "gallium/lanepipe/context/context.h"

#include <algorithm>
#include <cstring>

#include "gallium/lanepipe/compute/routine.h"
#include "gallium/lanepipe/context/batcher.h"
#include "gallium/lanepipe/context/dispatcher.h"
#include "gallium/lanepipe/context/queries.h"
#include "gallium/lanepipe/context/transfers.h"
#include "gallium/lanepipe/geometry/assemble.h"
#include "gallium/lanepipe/schedule/pool.h"
#include "gallium/lanepipe/statistics.h"

namespace lp::driver {
namespace {

class Fence final : public pipe::Fence {
 public:
  Fence(std::shared_ptr<Timeline> timeline, uint64_t number) : timeline_(std::move(timeline)), number_(number) {}

  bool is_done() override { return pool().poll(*timeline_, number_); }
  void wait() override { pool().wait(*timeline_, number_); }

 private:
  std::shared_ptr<Timeline> timeline_;
  uint64_t number_;
};

class Context final : public pipe::Context {
 public:
  /// A program with no window has no frames, and gets its totals here.
  ~Context() override {
    queue_.finish();
    if (counting) report_counters(false);
  }

  void set_shader(Stage stage, const std::shared_ptr<pipe::Shader>& shader) override {
    if (bound_.shader(stage) == shader.get()) return;
    bound_.stage(stage).shader = std::static_pointer_cast<const Shader>(shader);
    recorder_.note(
        {Change::pipeline, Change::vertex_inputs, of_stage(Change::constants, stage), of_stage(Change::units, stage)});
  }

  void set_constants(Stage stage, std::span<const std::byte> constants) override {
    bound_.stage(stage).constants = constants;
    recorder_.note({of_stage(Change::constants, stage)});
  }

  void set_constant_buffer(Stage stage, unsigned slot, const std::shared_ptr<pipe::Buffer>& buffer, size_t offset,
                           size_t size) override {
    BufferBinding& binding = bound_.stage(stage).buffers[slot];
    if (binding.buffer != buffer) binding.buffer = buffer;
    binding.offset = offset;
    binding.size = size;
  }

  void set_sampler(Stage stage, unsigned unit, const pipe::SamplerView& view,
                   const pipe::SamplerState& state) override {
    SamplerBinding& binding = bound_.stage(stage).samplers[unit];
    set(binding.view, view, {of_stage(Change::units, stage)});
    set(binding.state, state, {of_stage(Change::units, stage)});
  }

  void set_storage_buffer(Stage stage, unsigned slot, const std::shared_ptr<pipe::Buffer>& buffer, size_t offset,
                          size_t size) override {
    set(bound_.stage(stage).storage[slot], {buffer, offset, size}, {of_stage(Change::units, stage)});
  }
  void set_image(Stage stage, unsigned slot, const pipe::ImageView& view) override {
    set(bound_.stage(stage).images[slot], view, {of_stage(Change::units, stage)});
  }

  void set_vertex_array(unsigned slot, const pipe::VertexArray& array) override {
    pipe::VertexArray& old = bound_.arrays[slot];
    if (old.format != array.format || old.divisor != array.divisor || !old.buffer != !array.buffer)
      recorder_.note({Change::vertex_formats});
    set(old, array, {Change::vertex_inputs});
  }
  void set_enabled_arrays(uint32_t slots) override {
    set(bound_.enabled_arrays, slots, {Change::vertex_formats, Change::vertex_inputs});
  }
  void set_vertex_value(unsigned slot, const pipe::Bits4& value) override {
    set(bound_.vertex_values[slot], value, {Change::vertex_inputs});
  }

  void set_tessellation_levels(const pipe::TessellationLevels& levels) override {
    set(bound_.levels, levels, {Change::primitive_values});
  }
  void set_rasterizer(const pipe::Rasterizer& state) override {
    set(bound_.rasterizer, state, {Change::pipeline, Change::primitive_values, Change::fragment_values});
  }
  void set_viewport(unsigned index, const pipe::Viewport& viewport) override {
    // See Bindings::samples_sparsely.
    if (index == 0 && viewport.scale != bound_.viewports[0].scale)
      recorder_.note({of_stage(Change::units, Stage::fragment)});
    set(bound_.viewports[index], viewport, {Change::primitive_values, Change::fragment_values});
  }
  void set_clip_planes(std::span<const pipe::Vec4, pipe::max_clip_planes> planes) override {
    for (size_t index = 0; index < planes.size(); ++index)
      set(bound_.clip_planes[index], planes[index], {Change::primitive_values});
  }
  void set_polygon_stipple(const pipe::PolygonStipple& pattern) override {
    set(bound_.stipple, pattern, {Change::fragment_values});
  }
  void set_tests(const pipe::Tests& state) override {
    set(bound_.tests, state, {Change::pipeline, Change::fragment_values});
  }
  void set_blend(const pipe::Blend& state) override {
    set(bound_.blend, state, {Change::pipeline, Change::fragment_values});
  }
  void set_framebuffer(const pipe::Framebuffer& framebuffer) override {
    set(bound_.framebuffer, framebuffer,
        {Change::pipeline, Change::framebuffer, Change::primitive_values, Change::fragment_values});
  }
  void set_stream_output(pipe::StreamOutput* output) override { set(bound_.stream, output, {Change::pipeline}); }
  void set_primitive_sink(pipe::PrimitiveSink* sink) override { set(bound_.sink, sink, {Change::pipeline}); }

  void draw(const pipe::Draw& draw) override {
    if (!bound_.shader(Stage::vertex)) return;
    if ((draw.topology == pipe::Topology::patches) != (bound_.shader(Stage::tess_eval) != nullptr)) return;
    count(Counter::draws);
    set(bound_.corners, draw.topology == pipe::Topology::patches ? draw.patch_vertices : count_corners(draw.topology),
        {Change::pipeline});
    const PipelineKeys& keys = recorder_.keys();
    if (bound_.stream || bound_.sink || keys.geometry.stipples_lines || queries_.counts_primitives())
      return draw_in_order(draw, keys.geometry);
    if (keys.rasterises || keys.geometry.has_effects) draw_in_batches(draw, keys.geometry, nullptr, recorder_, queue_);
  }

  void dispatch(const std::array<uint32_t, 3>& groups) override {
    const Shader* shader = bound_.shader(Stage::compute);
    if (!shader) return;
    const uint64_t group_count = uint64_t{groups[0]} * groups[1] * groups[2];
    queries_.add(pipe::QueryKind::compute_invocations, group_count * group_size(*shader));
    if (group_count != 0 && shader->info().has_side_effects()) dispatcher_.dispatch(groups);
  }
  void memory_barrier() override { queue_.finish_stores(); }

  void clear_color(const pipe::Surface& surface, const Rect& area, const pipe::Bits4& color,
                   uint8_t write_mask) override {
    driver::clear_color(queue_, surface, area, color, write_mask);
  }
  void clear_depth_stencil(const pipe::Surface& surface, const Rect& area, std::optional<float> depth, uint8_t stencil,
                           uint8_t stencil_mask) override {
    driver::clear_depth_stencil(queue_, surface, area, depth, stencil, stencil_mask);
    recorder_.note({Change::resources});
  }
  void read(const pipe::Surface& surface, const Rect& area, const pipe::HostRows<std::byte>& rows) override {
    read_rows(queue_, surface, area, rows);
  }
  void write(const pipe::Surface& surface, const Rect& area, const pipe::HostRows<const std::byte>& rows) override {
    write_rows(queue_, surface, area, rows);
  }
  void copy(const pipe::Surface& to, int32_t x, int32_t y, const pipe::Surface& from, const Rect& area,
            pipe::Aspects aspects) override {
    copy_area(queue_, to, x, y, from, area, aspects);
    recorder_.note({Change::resources});
  }

  std::byte* map(pipe::Buffer& mapped, pipe::Access access) override {
    Buffer& buffer = driver_buffer(mapped);
    if (access == pipe::Access::read) {
      queue_.wait_to_read(buffer);
      return buffer.data();
    }
    if (access != pipe::Access::unsynchronized) queue_.wait_to_change(buffer);
    if (access == pipe::Access::persistent) buffer.make_persistent();
    buffer.note_change();
    return buffer.data();
  }
  void write(pipe::Buffer& buffer, size_t offset, std::span<const std::byte> data) override {
    if (!data.empty()) std::memmove(map(buffer, pipe::Access::write) + offset, data.data(), data.size());
  }

  std::shared_ptr<pipe::Query> create_query(pipe::QueryKind kind, unsigned stream) override {
    return std::make_shared<Query>(kind, stream);
  }
  void begin_query(const std::shared_ptr<pipe::Query>& query) override {
    queries_.begin(std::static_pointer_cast<Query>(query));
    update_counters();
  }
  void end_query(const std::shared_ptr<pipe::Query>& query) override {
    queries_.end(std::static_pointer_cast<Query>(query));
    update_counters();
  }
  void pause_queries(bool paused) override {
    queries_.pause(paused);
    update_counters();
  }
  std::optional<uint64_t> query_result(pipe::Query& query, bool wait) override {
    return queries_.result(static_cast<Query&>(query), wait);
  }

  std::shared_ptr<pipe::Fence> flush() override {
    queue_.submit();
    return std::make_shared<Fence>(queue_.timeline(), queue_.last_number());
  }
  pipe::Fault take_fault() override {
    Timeline& timeline = *queue_.timeline();
    if (timeline.timed_out) return pipe::Fault::timed_out;
    return timeline.out_of_memory && timeline.out_of_memory.exchange(false) ? pipe::Fault::out_of_memory
                                                                            : pipe::Fault::none;
  }
  void end_frame() override {
    if (counting) report_counters(true);
  }

 private:
  template <typename T>
  void set(T& place, const T& value, Changes changes) {
    if (place == value) return;
    place = value;
    recorder_.note(changes);
  }

  void update_counters() {
    constexpr Changes changes{Change::pipeline, Change::counters};
    set(bound_.counters, queries_.counters(pipe::QueryKind::samples_passed), changes);
    set(bound_.invocation_counters, queries_.counters(pipe::QueryKind::fragment_invocations), changes);
  }

  void draw_in_order(const pipe::Draw& draw, const GeometryKeys& keys) {
    if (bound_.stream) {
      for (const pipe::StreamTarget& target : bound_.stream->targets) {
        if (target.stride != 0 && target.buffer) map(*target.buffer, pipe::Access::write);
      }
    }
    OrderedEffects effects{bound_.stream, bound_.rasterizer.discard ? nullptr : bound_.sink};
    effects.counts_clipping = !bound_.rasterizer.discard && queries_.counts_clipping();
    draw_in_batches(draw, keys, &effects, recorder_, queue_);
    queries_.add_primitives(effects);
  }

  Bindings bound_;
  Queue queue_;
  VariantCache cache_;
  Recorder recorder_{bound_, cache_, queue_};
  Dispatcher dispatcher_{bound_, cache_, queue_};
  ActiveQueries queries_{queue_};
};

}  // namespace

std::unique_ptr<pipe::Context> make_context() { return std::make_unique<Context>(); }

}  // namespace lp::driver
