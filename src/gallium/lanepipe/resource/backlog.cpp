#include "gallium/lanepipe/resource/backlog.h"

#include <bit>
#include <thread>
#include <utility>

#include "util/options.h"

namespace lp::driver {
namespace {

/// So many visits to a sketch take about as long as drawing its tile.
constexpr uint32_t visit_budget = 80;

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
      states_(image.tile_count()),
      accounts_(image.tile_count()),
      ledger_{states_.data(), divide_up(image.width, tile_size)} {}

void Backlog::restart(const Texel& clear, std::unique_ptr<const PostponedDraws> draws) {
  draws_ = std::move(draws);
  const std::optional<uint32_t> flip = draws_ ? draws_->flip() : std::nullopt;
  ledger_.clear = clear[0];
  ledger_.flip = flip.value_or(0);
  // Only from +0 to 1 are the bits of floats in the order of their values, and within what a triangle can reach.
  const bool is_float = format::describe(image_.format).depth().type == format::ChannelType::sfloat;
  can_sketch_ = flip && (!is_float || clear[0] <= std::bit_cast<uint32_t>(1.0F));
  for_each_tile(image_.rect(), [&](TileIndex tile) {
    const TileState state = draws_ && draws_->touch(tile) ? TileState::owed : TileState::blank;
    states_[number_of(tile)].store(state, std::memory_order_relaxed);
  });
}

/// Makes a tile busy, when no other thread has it so, and returns what it was. One that is drawn stays so.
TileState Backlog::take(TileIndex tile) {
  std::atomic<TileState>& state = states_[number_of(tile)];
  while (true) {
    TileState seen = state;
    if (seen == TileState::drawn) return seen;
    if (seen != TileState::busy && state.compare_exchange_strong(seen, TileState::busy)) return seen;
    std::this_thread::yield();
  }
}

void Backlog::draw(TileIndex tile) {
  if (draws_) draws_->run(tile);
  image_.settle(tile);
}

void Backlog::catch_up(TileIndex tile) noexcept {
  if (take(tile) == TileState::drawn) return;
  draw(tile);
  states_[number_of(tile)] = TileState::drawn;
}

void Backlog::catch_up() noexcept {
  for_each_tile(image_.rect(), [&](TileIndex tile) { catch_up(tile); });
}

/// Sketches a tile that is owed, or else draws it, and returns what it now is.
TileState Backlog::sketch(TileIndex tile) {
  TileState state = take(tile);
  if (state == TileState::owed) {
    Account& account = accounts_[number_of(tile)];
    const std::optional<Sketch> made = can_sketch_ ? draws_->sketch(tile) : std::nullopt;
    account.visits.store(0, std::memory_order_relaxed);
    account.sketch = made.value_or(Sketch{});
    if (!made) draw(tile);
    state = made ? TileState::sketched : TileState::drawn;
  }
  states_[number_of(tile)].store(state, std::memory_order_release);
  return state;
}

TileState Backlog::visit(Backlog* backlog, uint32_t tile, Sketch* sketch) noexcept {
  const TileIndex index{tile & 0xffff, tile >> 16};
  TileState state = backlog->states_[backlog->number_of(index)];
  if (state == TileState::owed || state == TileState::busy) state = backlog->sketch(index);
  if (state != TileState::sketched) return state;
  // Threads may lose each other's counts. That only puts the drawing off, and both ways give the same depths.
  Account& account = backlog->accounts_[backlog->number_of(index)];
  const uint32_t visits = account.visits.load(std::memory_order_relaxed);
  account.visits.store(visits + 1, std::memory_order_relaxed);
  *sketch = account.sketch;
  if (visits < visit_budget) return state;
  backlog->catch_up(index);
  return TileState::drawn;
}

}  // namespace lp::driver
