#include "gallium/lanepipe/raster/sketch.h"

#include <array>
#include <bit>
#include <new>
#include <vector>

#include "gallium/lanepipe/raster/setup.h"

namespace lp::driver {
namespace {

using namespace jit;

/// With more, a tile is quicker to draw than to visit a few times.
constexpr unsigned most_triangles = 160;

/// A sketch has a word for each triangle in each of these. Places are packed as x | y << 16.
enum SketchRow : uint8_t {
  sketch_first_pixel,  ///< In the image, as are the next two.
  sketch_last_pixel,
  sketch_origin,
  sketch_a,  ///< Three of these, and of the next two: see EdgeRow.
  sketch_b = sketch_a + 3,
  sketch_threshold = sketch_b + 3,
  sketch_depth = sketch_threshold + 3,  ///< A plane.
  sketch_rows = sketch_depth + 3,
};

/// uint32_t (const TileCall*, const Run*, std::byte* into the first row, uint32_t row_pitch): adds the run's triangles,
/// and returns how many they are.
std::unique_ptr<Routine> compile_sketch_routine(bool float_depth) {
  Builder b("sketch");
  const RasterKey key{.planes = {.depth = true}, .float_depth = float_depth};
  const unsigned row_bytes = 4 * b.lanes();
  SetupPointers at(b, key);
  at.setup = b.local(setup_rows * row_bytes);
  const U32 tile = field<U32>(b, at.call, offsetof(TileCall, x)) | field<U32>(b, at.call, offsetof(TileCall, y)) << 16;
  const Ptr order = b.local(row_bytes);
  Var<U32> count(b);
  for_each_vector(b, at, [&](U32 triangles) {
    emit_setup(b, key, at);
    const Ptr next = b.argument<Ptr>(2).at(count, 4);
    const Bool added = U32(b.lane_index()) < popcount(triangles);
    b.compress_store(order, b.lane_index(), b.from_bits(triangles));
    const I32 sources = b.load_lanes<I32>(order);
    const auto row = [&](Ptr rows, unsigned index) { return b.load_lanes<U32>(rows.at(index, row_bytes)); };
    const auto keep = [&](unsigned index, U32 words) {
      b.store_lanes(next + b.argument<U32>(3) * index, permute(words, sources), added);
    };
    const U32 place = row(at.edges, edge_first_stamp);
    const U32 origin = tile + shr_u16(place, 8) - (place & place_from_origin);
    keep(sketch_first_pixel, origin + row(at.edges, edge_first_pixel));
    keep(sketch_last_pixel, origin + row(at.edges, edge_last_pixel));
    keep(sketch_origin, origin);
    for (unsigned index = 0; index < 3; ++index) {
      keep(sketch_a + index, row(at.edges, edge_a + index));
      keep(sketch_b + index, row(at.edges, edge_b + index));
      keep(sketch_threshold + index, row(at.edges, edge_threshold + index));
      keep(sketch_depth + index, row(at.setup, setup_depth + index));
    }
    count += popcount(triangles);
  });
  return b.finish(count);
}

template <bool float_depth>
const Routine& sketch_routine() {
  static const Routine* const routine = compile_sketch_routine(float_depth).release();
  return *routine;
}

/// The words of triangles: of one as uniform values, or of a vector of them.
struct Sketched {
  template <typename Read>
  explicit Sketched(const Read& read)
      : first(read(sketch_first_pixel)),
        last(read(sketch_last_pixel)),
        origin(read(sketch_origin)),
        depth{as<F32>(read(sketch_depth)), as<F32>(read(sketch_depth + 1)), as<F32>(read(sketch_depth + 2))} {
    for (unsigned index = 0; index < 3; ++index)
      edges[index] = {I32(read(sketch_a + index)), I32(read(sketch_b + index)), I32(read(sketch_threshold + index))};
  }

  I32 x_of(U32 place) const { return I32(sub_16(place, origin) & 0xffff); }
  I32 y_of(U32 place) const { return I32(sub_16(place, origin) >> 16); }

  /// Whether no edge shuts out the whole of a box that lies within the triangle's own.
  Bool may_touch(U32 low, U32 high) const {
    Bool touches = true;
    for (const auto& [a, b, threshold] : edges)
      touches &= a * select(a > 0, x_of(high), x_of(low)) + b * select(b > 0, y_of(high), y_of(low)) > threshold;
    return touches;
  }

  U32 first, last, origin;
  LinearPlane depth;
  std::array<std::array<I32, 3>, 3> edges;
};

/// Answers one vector of an inquiry, tile by tile. The box around its taps in a tile picks out a few triangles, a
/// vector of them at a time, and each of those is then tested against all the taps.
class Answer {
 public:
  Answer(Builder& builder, U32 first_lane, Bool wanted)
      : b(builder),
        backlog_(b.argument<Ptr>(0)),
        inquiry_(b.argument<Ptr>(1)),
        flip_(b.argument<U32>(3)),
        first_lane_(first_lane),
        sketch_(b.local(sizeof(Sketch))),
        corners_{b.load_lanes<U32>(row(offsetof(Inquiry, first))), b.load_lanes<U32>(row(offsetof(Inquiry, last)))} {
    for (unsigned tap = 0; tap < 4; ++tap)
      tiles_.emplace_back(b, select(wanted, shr_u16(place(tap), std::countr_zero(tile_size)), no_tile));
  }

  void emit() {
    b.loop([&] {
      U32 least = no_tile;
      for (const Var<U32>& tile : tiles_) least = min(least, tile.get());
      const U32 tile = reduce_min(least);
      b.break_if(tile == no_tile);
      visit(tile);
    });
  }

 private:
  static constexpr uint32_t no_tile = ~0U;

  Ptr row(size_t member) const { return (inquiry_ + static_cast<int64_t>(member)).at(first_lane_, 4); }
  U32 place(unsigned tap) const { return blend_bytes(corners_[tap % 2], corners_[tap / 2], 0b1100); }

  void visit(U32 tile) {
    const U32 state = b.call(Backlog::visit, {backlog_.value(), tile.value(), sketch_.value()});
    Bool lanes = false;
    for (unsigned tap = 0; tap < 4; ++tap) {
      const Bool here = tiles_[tap].get() == tile;
      lanes |= here;
      tiles_[tap] = select(here, U32(no_tile), tiles_[tap].get());
      const Ptr in_memory = (inquiry_ + offsetof(Inquiry, in_memory)).at(tap, 4);
      const U32 drawn = select(state == static_cast<uint32_t>(TileState::drawn), b.to_bits(here), U32(0));
      b.store(in_memory, b.load<U32>(in_memory) | drawn << first_lane_);
    }
    b.when(state == static_cast<uint32_t>(TileState::sketched), [&] { search_sketch(lanes); });
  }

  void search_sketch(Bool lanes) {
    U32 lowest = select(lanes, min_u16(corners_[0], corners_[1]), U32(~0U));
    U32 highest = select(lanes, max_u16(corners_[0], corners_[1]), U32(0));
    for (unsigned distance = 1; distance < b.lanes(); distance *= 2) {
      lowest = min_u16(lowest, swap_lanes(lowest, distance));
      highest = max_u16(highest, swap_lanes(highest, distance));
    }
    const U32 count = b.load<U32>(sketch_ + offsetof(Sketch, count));
    b.for_range(0, count, b.lanes(), [&](U32 first) {
      const Ptr words = b.load<Ptr>(sketch_ + offsetof(Sketch, rows)).at(first, 4);
      const auto vector = [&](unsigned index) { return b.load_lanes<U32>(words.at(count * index, 4)); };
      const U32 low = max_u16(vector(sketch_first_pixel), lowest);
      const U32 high = min_u16(vector(sketch_last_pixel), highest);
      const Bool near = (sub_sat_u16(low, high) == 0) & (U32(b.lane_index()) < count - first);
      b.continue_if(none(near));
      b.for_each_bit(b.to_bits(near & Sketched(vector).may_touch(low, high)), [&](U32 triangle) {
        test(Sketched([&](unsigned index) { return b.load<U32>(words.at(count * index + triangle, 4)); }));
      });
    });
  }

  /// A triangle's box lies within its tile, so the taps in other tiles stay as they are.
  void test(const Sketched& triangle) {
    for (unsigned tap = 0; tap < 4; ++tap) {
      const I32 x = triangle.x_of(corners_[tap % 2]);
      const I32 y = triangle.y_of(corners_[tap / 2]);
      Bool inside = min_u16(max_u16(place(tap), triangle.first), triangle.last) == place(tap);
      for (const auto& [a, b, threshold] : triangle.edges) inside &= a * x + b * y > threshold;
      const U32 depth = as<U32>(clamp(triangle.depth.at({to_f32(x), to_f32(y)}), 0.0F, 1.0F)) ^ flip_;
      const Ptr depths = row(offsetof(Inquiry, depths) + tap * sizeof(Inquiry::Row));
      const U32 best = b.load_lanes<U32>(depths);
      b.store_lanes(depths, select(inside, min(best, depth), best));
    }
  }

  Builder& b;
  const Ptr backlog_;
  const Ptr inquiry_;
  const U32 flip_;
  const U32 first_lane_;
  const Ptr sketch_;
  const std::array<U32, 2> corners_;
  std::vector<Var<U32>> tiles_;  ///< By tap. `no_tile` once it has been seen to.
};

/// void (Backlog*, Inquiry*, uint32_t lanes, uint32_t flip)
std::unique_ptr<Routine> compile_answer_routine() {
  Builder b("answer");
  b.for_range(0, max_lanes, b.lanes(),
              [&](U32 first_lane) { Answer(b, first_lane, b.from_bits(b.argument<U32>(2) >> first_lane)).emit(); });
  return b.finish();
}

}  // namespace

std::optional<Sketch> sketch_tile(TileIndex tile, std::span<const Run* const> runs, BinMemory& memory) {
  uint32_t total = 0;
  for (const Run* run : runs) total += std::popcount(run->triangles);
  if (total > most_triangles) return std::nullopt;
  for (const Run* run : runs) prefetch_triangles(*run);

  const Image& image = runs.front()->part->state->targets->images[depth_target];
  const bool is_float = format::describe(image.format).depth().type == format::ChannelType::sfloat;
  const Routine& routine = is_float ? sketch_routine<true>() : sketch_routine<false>();
  const TileCall call{.x = tile.rect().x0, .y = tile.rect().y0};
  const size_t row_pitch = size_t{4} * total;
  std::byte* const rows = memory.allocate(sketch_rows * row_pitch + size_t{4} * max_lanes);  // A load may run over.
  size_t count = 0;
  for (const Run* run : runs) count += routine(&call, run, rows + 4 * count, row_pitch);
  return Sketch{rows, total};
}

void consult_backlog(void* backlog, Inquiry* inquiry, uint32_t lanes) noexcept {
  Backlog& owner = *static_cast<Backlog*>(backlog);
  try {
    static const Routine* const routine = compile_answer_routine().release();
    inquiry->in_memory = {};
    (*routine)(&owner, inquiry, lanes, owner.ledger().flip);
  } catch (const std::bad_alloc&) {
    owner.catch_up();
    inquiry->in_memory.fill(lanes);
  }
}

}  // namespace lp::driver
