#include "gallium/lanepipe/resource/backlog.h"

#include <bit>
#include <thread>
#include <utility>

#include "util/options.h"

namespace lp::driver {
namespace {

/// Testing so many facets against a vector of lookups takes about as long as drawing a tile.
constexpr uint32_t facet_budget = 256;

}  // namespace

bool Backlog::suits(const pipe::TextureShape& shape) {
  constexpr uint64_t fewest_texels = uint64_t{1024} * 1024;
  constexpr uint64_t most_bytes = uint64_t{1} << 30;  // Samplers reach its texels by offsets of 32 bits.
  const format::Description& layout = format::describe(shape.format);
  const uint64_t texels = uint64_t{shape.width} * shape.height;
  return layout.has_depth() && shape.layers == 1 && shape.samples == 1 && texels >= fewest_texels &&
         texels * layout.bytes <= most_bytes && !debug(Debug::no_backlog);
}

Backlog::Backlog(const Image& image)
    : image_(image),
      tiles_across_(divide_up(image.width, tile_size)),
      accounts_(size_t{tiles_across_} * divide_up(image.height, tile_size)) {}

void Backlog::restart(const Texel& clear, std::unique_ptr<const PostponedDraws> draws) {
  clear_ = clear[0];
  draws_ = std::move(draws);
  for (Account& account : accounts_) account.state.store(State::owed, std::memory_order_relaxed);
}

/// Makes an account busy, when no other thread has it so, and returns what it was. One that is drawn stays so.
Backlog::State Backlog::take(Account& account) {
  while (true) {
    State seen = account.state;
    if (seen == State::drawn) return seen;
    if (seen != State::busy && account.state.compare_exchange_strong(seen, State::busy)) return seen;
    std::this_thread::yield();
  }
}

void Backlog::draw(TileIndex tile) {
  if (draws_) draws_->run(tile);
  image_.settle(tile);
}

void Backlog::catch_up(TileIndex tile) noexcept {
  if (take(account(tile)) == State::drawn) return;
  draw(tile);
  account(tile).state = State::drawn;
}

/// Sketches a tile that is owed, or else draws it, and returns which of the two it now is.
Backlog::State Backlog::sketch(TileIndex tile) {
  Account& taken = account(tile);
  State state = take(taken);
  if (state == State::owed) {
    taken.facets_tested.store(0, std::memory_order_relaxed);
    taken.sketch = {.clear = clear_};
    // The bits of depths are in the order of their values, but for this one.
    const bool is_ordered = clear_ != std::bit_cast<uint32_t>(-0.0F);
    state = !draws_ || (is_ordered && draws_->sketch(tile, taken.sketch)) ? State::sketched : State::drawn;
    if (state == State::drawn) draw(tile);
  }
  taken.state.store(state, std::memory_order_release);
  return state;
}

uint32_t Backlog::consult(void* backlog, uint32_t tile, Sketch* sketch) noexcept {
  Backlog& self = *static_cast<Backlog*>(backlog);
  const TileIndex index{tile & 0xffff, tile >> 16};
  Account& account = self.account(index);
  const State state = account.state;
  if (state == State::drawn || (state != State::sketched && self.sketch(index) == State::drawn)) return 0;
  // Threads may lose each other's counts. That only puts the drawing off, and both ways give the same depths.
  const uint32_t tested = account.facets_tested.load(std::memory_order_relaxed) + account.sketch.facet_count;
  account.facets_tested.store(tested, std::memory_order_relaxed);
  if (tested > facet_budget) {
    self.catch_up(index);
    return 0;
  }
  *sketch = account.sketch;
  return 1;
}

}  // namespace lp::driver
