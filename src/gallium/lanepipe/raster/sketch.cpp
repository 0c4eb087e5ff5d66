#include "gallium/lanepipe/raster/sketch.h"

#include <bit>

#include "gallium/lanepipe/raster/setup.h"

namespace lp::driver {
namespace {

using namespace jit;

/// With more, a tile is quicker to draw than to consult a few times.
constexpr unsigned most_facets = 48;

/// uint32_t (const TileCall*, const Run*, Facet*): returns the number of facets, which is that of the run's triangles.
std::unique_ptr<Routine> compile_facet_routine(bool float_depth) {
  Builder b("facets");
  const RasterKey key{.planes = {.depth = true}, .float_depth = float_depth};
  const unsigned row_bytes = 4 * b.lanes();
  SetupPointers at(b, key);
  at.setup = b.local(setup_rows * row_bytes);
  const U32 tile = field<U32>(b, at.call, offsetof(TileCall, x)) | field<U32>(b, at.call, offsetof(TileCall, y)) << 16;
  Var<U32> count(b);
  for_each_vector(b, at, [&](U32 triangles) {
    emit_setup(b, key, at);
    b.for_each_bit(triangles, [&](U32 triangle) {
      const Ptr facet = b.argument<Ptr>(2).at(count, sizeof(Facet));
      const auto word = [&](Ptr rows, unsigned row) { return b.load<U32>(rows.at(triangle, 4).at(row, row_bytes)); };
      const auto copy = [&](size_t member, Ptr rows, unsigned first_row, unsigned words) {
        for (unsigned index = 0; index < words; ++index)
          b.store((facet + static_cast<int64_t>(member)).at(index, 4), word(rows, first_row + index));
      };
      const StampPlace first{word(at.edges, edge_first_stamp)};
      b.store(facet, tile + (first.tile_x() | first.tile_y() << 16) - (first.bits & place_from_origin));
      copy(offsetof(Facet, first_pixel), at.edges, edge_first_pixel, 2);
      copy(offsetof(Facet, a), at.edges, edge_a, 3);
      copy(offsetof(Facet, b), at.edges, edge_b, 3);
      copy(offsetof(Facet, threshold), at.edges, edge_threshold, 3);
      copy(offsetof(Facet, depth), at.setup, setup_depth, 3);
      count += 1;
    });
  });
  return b.finish(count);
}

template <bool float_depth>
const Routine& facet_routine() {
  static const Routine* const routine = compile_facet_routine(float_depth).release();
  return *routine;
}

}  // namespace

bool sketch_tile(TileIndex tile, std::span<const Run* const> runs, BinMemory& memory, Sketch& sketch) {
  if (runs.empty()) return true;
  const FragmentState& first = *runs.front()->part->state;
  unsigned count = 0;
  for (const Run* run : runs) {
    const FragmentState& state = *run->part->state;
    count += std::popcount(run->triangles);
    if (count > most_facets || state.code->winner == DepthWinner::other || state.code->winner != first.code->winner)
      return false;
  }
  const bool is_float =
      format::describe(first.targets->images[depth_target].format).depth().type == format::ChannelType::sfloat;
  const Routine& routine = is_float ? facet_routine<true>() : facet_routine<false>();
  auto* const facets = reinterpret_cast<Facet*>(memory.allocate(count * sizeof(Facet)));
  const TileCall call{.x = tile.rect().x0, .y = tile.rect().y0};
  for (const Run* run : runs) sketch.facet_count += routine(&call, run, facets + sketch.facet_count);
  sketch.facets = facets;
  sketch.flip = first.code->winner == DepthWinner::greatest ? ~0U : 0;
  return true;
}

}  // namespace lp::driver
