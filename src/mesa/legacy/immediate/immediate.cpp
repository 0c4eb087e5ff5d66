// glBegin and glEnd: GL 2.1 sections 2.6, 2.7 and 2.10. Vertices wait in a batch until some other command comes.
#include "mesa/legacy/immediate/immediate.h"

#include "mesa/draw/draw.h"
#include "mesa/immediate_api.h"
#include "mesa/legacy/immediate/commands.h"
#include "mesa/state_tracker/tracker.h"
#include "mesa/vertex/vertex_array.h"
#include "util/options.h"

namespace lp::gl {
namespace {

using pipe::Bits4;

/// A batch of this size is drawn at the next glEnd, while it is still in the cache.
constexpr size_t full_batch_bytes = size_t{256} << 10;

/// The value that vertices take in a slot that the batch does not hold.
Bits4 steady_value(const Context& ctx, unsigned slot) {
  if (slot < slot_count) return ctx.vertex.current[slot];
  return std::bit_cast<Bits4>(ctx.fixed.lighting.material[slot - slot_count]);
}

void store_steady_value(Context& ctx, unsigned slot, const Bits4& value) {
  if (slot >= slot_count) return set_material_value(ctx, slot - slot_count, std::bit_cast<pipe::Vec4>(value));
  set_current_attribute(ctx, slot, value);
  if (slot == slot_color) track_current_color(ctx);
}

/// How many components differ from those that a shorter array would give.
unsigned significant_size(const Bits4& value) {
  if (value[3] != std::bit_cast<uint32_t>(1.0F)) return 4;
  if (value[2] != 0) return 3;
  return value[1] != 0 ? 2 : 1;
}

/// Those of `slots` that change a material for a vertex shader. It reads a uniform, which follows them at glEnd.
uint64_t uniform_materials(const Context& ctx, uint64_t slots) {
  if (ctx.tracker.pipeline.fixed_vertex) return 0;
  constexpr uint64_t materials = ~uint64_t{0} << slot_count;
  return slots & (ctx.fixed.tracked_material != 0 ? materials | 1U << slot_color : materials);
}

/// Empties the batch and makes its last values current, even if drawing it runs out of memory.
class Flush {
 public:
  explicit Flush(Context& ctx) : ctx_(ctx) { ctx.mode &= ~gate_batched; }
  Flush(const Flush&) = delete;
  Flush& operator=(const Flush&) = delete;
  ~Flush() {
    Batch& batch = ctx_.immediate.batch;
    for (const unsigned slot : SetBits(batch.slots() & ~uint64_t{1})) store_steady_value(ctx_, slot, batch.get(slot));
    batch.clear();
    ctx_.set(ctx_.fixed.material_arrays, 0, {Dirty::legacy_program});
  }

 private:
  Context& ctx_;
};

}  // namespace

bool immediate_begin(Context& ctx, GLenum mode) {
  if (ctx.mode & gate_begin_end) return ctx.fail(GL_INVALID_OPERATION, "the last glBegin has had no glEnd");
  if (!validate_draw(ctx, mode)) return false;
  ctx.immediate.batch.begin(static_cast<pipe::Topology>(mode));
  ctx.mode |= gate_begin_end | gate_batched;
  return true;
}

void immediate_end(Context& ctx) {
  if (!(ctx.mode & gate_begin_end)) return ctx.invalid_operation("there has been no glBegin");
  ctx.mode &= ~gate_begin_end;
  // Only GLSL can tell, from gl_PrimitiveID, where one glBegin ends and the next starts.
  Batch& batch = ctx.immediate.batch;
  batch.end(program_in_use(ctx) == nullptr);
  if (batch.bytes() >= full_batch_bytes || uniform_materials(ctx, batch.slots()) || debug(Debug::no_merge)) {
    flush_vertices(ctx);
  }
}

void flush_vertices(Context& ctx) {
  const Flush flush(ctx);
  const Batch& batch = ctx.immediate.batch;
  if (batch.runs().empty()) return;

  std::array<pipe::VertexArray, slot_count>& arrays = ctx.immediate.arrays;
  auto slots = static_cast<uint32_t>(batch.slots());
  for (const unsigned slot : SetBits(slots)) arrays[slot] = batch.array(slot);
  if (ctx.tracker.pipeline.fixed_vertex) {
    ctx.set(ctx.fixed.material_arrays, batch.slots() >> slot_count, {Dirty::legacy_program});
    for (const unsigned index : SetBits(ctx.fixed.material_arrays)) {
      arrays[material_slot(index)] = batch.array(slot_count + index);
      slots |= 1U << material_slot(index);
    }
  }
  for (const Batch::Run& run : batch.runs()) {
    draw_from(ctx, arrays, slots, {.topology = run.topology, .ranges = batch.ranges(run)});
  }
}

void set_steady_attribute(Context& ctx, unsigned slot, Bits4 value, unsigned size) {
  const Bits4 before = steady_value(ctx, slot);
  if (value == before) return;
  Batch& batch = ctx.immediate.batch;
  const bool is_uniform = uniform_materials(ctx, uint64_t{1} << slot) != 0;
  if (is_uniform && (ctx.mode & gate_batched) && !(ctx.mode & gate_begin_end)) flush_vertices(ctx);
  if (slot != slot_generic0 && (batch.vertex_count() != 0 || (slot >= slot_count && is_uniform))) {
    batch.add_slot(slot, before, significant_size(before));
    return batch.set(slot, value, size);
  }
  store_steady_value(ctx, slot, value);
}

void immediate_attribute(Context& ctx, unsigned slot, const Bits4& value) {
  set_attribute(ctx, slot, value, significant_size(value));
}

Bits4 immediate_current(Context& ctx, unsigned slot) {
  const Batch& batch = ctx.immediate.batch;
  return slot != slot_generic0 && batch.holds(slot) ? batch.get(slot) : steady_value(ctx, slot);
}

void set_packed(Context& ctx, unsigned slot, GLenum type, bool normalized, unsigned size, GLuint packed) {
  if (type != GL_INT_2_10_10_10_REV && type != GL_UNSIGNED_INT_2_10_10_10_REV) {
    return ctx.invalid_enum("packed type", type);
  }
  pipe::Vec4 value;
  if (unpack_attribute(ctx, type, normalized, size, packed, value)) {
    set_attribute(ctx, slot, std::bit_cast<Bits4>(value), size);
  }
}

void draw_rect(Context& ctx, double x1, double y1, double x2, double y2) {
  if (!immediate_begin(ctx, GL_POLYGON)) return;
  const std::array<double, 8> corners{x1, y1, x2, y1, x2, y2, x1, y2};
  for (unsigned i = 0; i < corners.size(); i += 2) set_scaled<2>(ctx, slot_generic0, &corners[i]);
  immediate_end(ctx);
}

void api::primitive_restart_nv(Context& ctx) {
  const auto mode = static_cast<GLenum>(ctx.immediate.batch.topology());
  const bool is_open = (ctx.mode & gate_begin_end) != 0;
  immediate_end(ctx);
  if (is_open) immediate_begin(ctx, mode);
}

}  // namespace lp::gl
