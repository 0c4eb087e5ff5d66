#include "gallium/lanepipe/resource/backlog.h"

#include <span>
#include <thread>
#include <utility>

#include "util/options.h"

namespace lp::driver {

bool Backlog::suits(const pipe::TextureShape& shape) {
  constexpr uint64_t fewest_texels = uint64_t{1024} * 1024;
  return format::describe(shape.format).has_depth() && shape.layers == 1 && shape.samples == 1 &&
         uint64_t{shape.width} * shape.height >= fewest_texels && !debug(Debug::no_backlog);
}

Backlog::Backlog(const Image& image)
    : image_(image),
      tiles_across_(divide_up(image.width, tile_size)),
      debts_(size_t{tiles_across_} * divide_up(image.height, tile_size)) {}

void Backlog::restart(std::unique_ptr<const TileTask> draws) {
  draws_ = std::move(draws);
  for (std::atomic<Debt>& debt : debts_) debt.store(Debt::owed, std::memory_order_relaxed);
}

void Backlog::catch_up(uint32_t tile) noexcept {
  std::atomic<Debt>& debt = debts_[tile];
  if (debt == Debt::none) return;
  if (Debt expected = Debt::owed; !debt.compare_exchange_strong(expected, Debt::being_paid)) {
    while (debt != Debt::none) std::this_thread::yield();
    return;
  }
  const TileIndex index{tile % tiles_across_, tile / tiles_across_};
  if (draws_) draws_->run(index);
  image_.settle(index);
  debt = Debt::none;
}

void Backlog::catch_up_tiles(void* backlog, const uint32_t* tiles, uint32_t count) {
  for (const uint32_t tile : std::span(tiles, count)) static_cast<Backlog*>(backlog)->catch_up(tile);
}

}  // namespace lp::driver
