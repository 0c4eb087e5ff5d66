#include "gallium/lanepipe/context/batcher.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "gallium/lanepipe/geometry/assemble.h"
#include "gallium/lanepipe/schedule/pool.h"
#include "gallium/lanepipe/schedule/watchdog.h"

namespace lp::driver {
namespace {

/// Up to this share of a batch is quicker to do than to hand over.
constexpr uint32_t inline_fraction = 16;
/// Past this many for each thread, the caller helps instead of running further ahead.
constexpr uint32_t most_waiting_batches = 128;
/// A scene's memory is counted only as its batches run. So where primitives multiply, batches are smaller, and fewer
/// wait.
constexpr uint32_t most_waiting_expansive_batches = 8;

uint32_t batch_size_for(uint32_t expansion) {
  constexpr uint32_t most_results = 8 * Batch::max_primitives;
  return std::clamp(most_results >> std::bit_width(expansion - 1), jit::max_lanes, Batch::max_primitives);
}

class Batcher {
 public:
  Batcher(const pipe::Draw& draw, uint32_t batch_size, OrderedEffects* ordered, Recorder& recorder, Queue& queue)
      : draw_(draw), batch_size_(batch_size), ordered_(ordered), recorder_(recorder), queue_(queue) {
    if (draw.index_bytes == 0) return;
    indices_ = reinterpret_cast<const std::byte*>(draw.index_offset);
    if (!draw.index_buffer) return;
    const size_t offset = std::min(draw.index_offset, draw.index_buffer->size());
    indices_ = driver_buffer(*draw.index_buffer).data() + offset;
    element_limit_ = static_cast<uint32_t>(
        std::min<size_t>(element_limit_, (draw.index_buffer->size() - offset) / draw.index_bytes));
  }
  Batcher(const Batcher&) = delete;
  Batcher& operator=(const Batcher&) = delete;
  ~Batcher() { return_borrowed_memory(); }

  void run() {
    for (const pipe::DrawRange& range : draw_.ranges) {
      const uint32_t count = std::min(range.count, element_limit_ - std::min(range.first, element_limit_));
      if (count_primitives(draw_.topology, count) == 0) continue;
      for (uint32_t instance = 0; instance < draw_.instance_count && !Watchdog::has_expired(); ++instance) {
        Piece strip{.first_element = range.first,
                    .element_count = count,
                    .base_vertex = static_cast<uint32_t>(range.base_vertex),
                    .instance = instance};
        draw_.restart&& draw_.index_bytes != 0 ? add_strips(strip) : add_strip(strip);
      }
    }
    if (primitives_ != 0) end_batch();
    return_borrowed_memory();
    if (state_ && recorder_.has_feedback()) queue_.submit();
  }

 private:
  template <typename Index>
  uint32_t find_restart(uint32_t element, uint32_t end) const {
    for (Index index = 0; element < end; ++element) {
      std::memcpy(&index, indices_ + size_t{element} * sizeof index, sizeof index);
      if (index == draw_.restart_index) break;
    }
    return element;
  }

  void add_strips(Piece strip) {
    const uint32_t end = strip.first_element + strip.element_count;
    for (uint32_t stop = 0; stop != end; strip.first_element = stop + 1) {
      stop = draw_.index_bytes == 1   ? find_restart<uint8_t>(strip.first_element, end)
             : draw_.index_bytes == 2 ? find_restart<uint16_t>(strip.first_element, end)
                                      : find_restart<uint32_t>(strip.first_element, end);
      strip.element_count = stop - strip.first_element;
      add_strip(strip);
      strip.first_id += count_ids(draw_.topology, count_primitives(draw_.topology, strip.element_count));
    }
  }

  void add_strip(Piece piece) {
    const uint32_t total = count_primitives(draw_.topology, piece.element_count);
    for (; piece.first_primitive < total && !Watchdog::has_expired(); piece.first_primitive += piece.primitive_count) {
      piece.primitive_count = std::min(total - piece.first_primitive, batch_size_ - primitives_);
      pieces_[piece_count_++] = piece;
      primitives_ += piece.primitive_count;
      if (primitives_ == batch_size_ || piece_count_ == pieces_.size()) end_batch();
    }
  }

  void record_state() {
    return_borrowed_memory();
    // A draw is not to blame for the time that earlier ones take. One that outgrows its scene waits for them first.
    if (scene_count_ == 1 && Watchdog::is_on()) queue_.finish();
    const DrawState& recorded = recorder_.record();
    if (++scene_count_ <= 2) Watchdog::renew();
    scene_ = &queue_.scene();
    scene_->count_call();
    state_ = scene_->arena().make<DrawState>(recorded);
    state_->ordered = ordered_;
    state_->indices = indices_;
    state_->base_instance = draw_.base_instance;
    state_->index_bytes = draw_.index_bytes;
    state_->topology = draw_.topology;
  }

  void end_batch() {
    if (!state_ || scene_->is_full()) record_state();
    const std::span<const Piece> pieces = std::span(pieces_).first(std::exchange(piece_count_, 0));
    const bool is_small = std::exchange(primitives_, 0) <= batch_size_ / inline_fraction;
    if (is_small || ordered_ || pool().thread_count() == 1) {
      Batch batch{state_, pieces};
      return scene_->run_now(batch);
    }
    if (draw_.index_buffer && draw_.index_bytes != 0) queue_.use(driver_buffer(*draw_.index_buffer), Use::fetch);
    borrows_ = !recorder_.keep_arrays() || (draw_.index_bytes != 0 && !draw_.index_buffer);
    Arena& arena = scene_->arena();
    scene_->defer(*arena.make<Batch>(Batch{state_, arena.copy(pieces)}));
    pool().announce_work();
    const uint32_t most_waiting =
        batch_size_ == Batch::max_primitives ? most_waiting_batches : most_waiting_expansive_batches;
    if (scene_->early_unclaimed() > most_waiting * pool().thread_count()) scene_->help_early();
  }

  /// The application's arrays are ours only until the call returns.
  void return_borrowed_memory() {
    if (std::exchange(borrows_, false)) pool().wait_for_early(*scene_);
  }

  const pipe::Draw& draw_;
  const uint32_t batch_size_;
  OrderedEffects* const ordered_;
  Recorder& recorder_;
  Queue& queue_;
  const std::byte* indices_ = nullptr;
  uint32_t element_limit_ = std::numeric_limits<uint32_t>::max();

  Scene* scene_ = nullptr;
  uint64_t scene_count_ = 0;
  DrawState* state_ = nullptr;
  bool borrows_ = false;
  std::array<Piece, 128> pieces_;
  uint32_t piece_count_ = 0;
  uint32_t primitives_ = 0;
};

}  // namespace

void draw_in_batches(const pipe::Draw& draw, uint32_t expansion, OrderedEffects* ordered, Recorder& recorder,
                     Queue& queue) {
  const jit::FloatMode float_mode;
  const Watchdog watchdog(*queue.timeline());
  Batcher(draw, batch_size_for(expansion), ordered, recorder, queue).run();
}

}  // namespace lp::driver
