#include "gallium/lanepipe/context/batcher.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <memory>
#include <vector>

#include "gallium/lanepipe/geometry/assemble.h"
#include "gallium/lanepipe/geometry/patch_stages.h"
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
/// For patches that wait to be evaluated, this many batches for each thread.
constexpr uint32_t control_batches_ahead = 4;

/// How many primitives may go into the stages after tessellation, for about so many to come out.
uint32_t primitives_for(uint32_t results, const GeometryKeys& keys) {
  const uint32_t one_vector = divide_up(jit::max_lanes, keys.invocations);
  return std::max(results >> std::bit_width(keys.expansion - 1), one_vector);
}

uint32_t batch_size_for(const GeometryKeys& keys) {
  constexpr uint32_t patch_vertices = 1024;
  if (keys.patch_size != 0) return align_up(patch_vertices / std::max<uint32_t>(keys.patch_size, 4), chunk_vertices);
  return std::min(primitives_for(8 * Batch::max_primitives, keys), Batch::max_primitives);
}

class Batcher {
 public:
  Batcher(const pipe::Draw& draw, const GeometryKeys& keys, OrderedEffects* ordered, Recorder& recorder, Queue& queue)
      : draw_(draw),
        keys_(keys),
        batch_size_(batch_size_for(keys)),
        ordered_(ordered),
        recorder_(recorder),
        queue_(queue) {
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
      add_range(range);
      if (keys_.reads_draw_parameters && primitives_ != 0) end_batch();
      ++draw_id_;
    }
    if (primitives_ != 0) end_batch(true);
    if (!controlled_.empty()) evaluate_patches();
    return_borrowed_memory();
    if (state_ && recorder_.has_feedback()) queue_.submit();
  }

 private:
  uint32_t primitives_in(uint32_t elements) const {
    return count_primitives(draw_.topology, draw_.patch_vertices, elements);
  }

  void add_range(const pipe::DrawRange& range) {
    const uint32_t room = element_limit_ - std::min(range.first, element_limit_);
    const uint32_t count = draw_.index_bytes == 0 ? range.count : std::min(range.count, room);
    if (primitives_in(count) == 0) return;
    const bool has_strips = draw_.restart && draw_.index_bytes != 0;
    for (uint32_t instance = 0; instance < draw_.instance_count && !Watchdog::has_expired(); ++instance) {
      const Piece strip{.first_element = range.first,
                        .element_count = count,
                        .base_vertex = static_cast<uint32_t>(range.base_vertex),
                        .instance = instance};
      has_strips ? add_strips(strip) : add_strip(strip);
    }
  }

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
      strip.first_id += count_ids(draw_.topology, primitives_in(strip.element_count));
    }
  }

  void add_strip(Piece piece) {
    const uint32_t total = primitives_in(piece.element_count);
    if (ordered_) {
      ordered_->count(pipe::QueryKind::vertices_submitted) += piece.element_count;
      ordered_->count(pipe::QueryKind::primitives_submitted) += count_ids(draw_.topology, total);
    }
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

  bool shares_work() const { return !ordered_ && pool().thread_count() != 1; }

  Batch begin_batch() {
    if (!state_ || scene_->is_full()) record_state();
    return {.draw = state_, .draw_id = draw_id_};
  }

  void end_batch(bool is_last = false) {
    Batch batch = begin_batch();
    batch.pieces = std::span(pieces_).first(std::exchange(piece_count_, 0));
    const bool is_small = std::exchange(primitives_, 0) <= batch_size_ / inline_fraction;
    if (keys_.patch_size != 0) return control_patches(batch, is_last || is_small);
    is_small || !shares_work() ? scene_->run_now(batch) : defer_pieces(batch);
  }

  void defer_pieces(Batch& batch) {
    if (draw_.index_buffer && draw_.index_bytes != 0) queue_.use(driver_buffer(*draw_.index_buffer), Use::fetch);
    borrows_ = !recorder_.keep_arrays() || (draw_.index_bytes != 0 && !draw_.index_buffer) || batch.patches;
    batch.pieces = scene_->arena().copy(batch.pieces);
    defer(batch);
  }

  void defer(const Batch& batch) {
    scene_->defer(*scene_->arena().make<Batch>(batch));
    pool().announce_work();
    const uint32_t most_waiting =
        batch_size_ == Batch::max_primitives ? most_waiting_batches : most_waiting_expansive_batches;
    if (scene_->early_unclaimed() > most_waiting * pool().thread_count()) scene_->help_early();
  }

  void control_patches(Batch& batch, bool at_once) {
    controlled_.push_back(std::make_shared<Patches>());
    batch.patches = scene_->arena().make<PatchWork>(PatchWork{controlled_.back()});
    const bool is_enough =
        !shares_work() || controlled_.size() >= size_t{control_batches_ahead} * pool().thread_count();
    at_once || is_enough ? scene_->run_now(batch) : defer_pieces(batch);
    if (is_enough) evaluate_patches();
  }

  void evaluate_patches() {
    return_borrowed_memory();
    for (const std::shared_ptr<Patches>& patches : controlled_) evaluate(patches);
    controlled_.clear();
  }

  /// A patch is cut only if it makes more than the largest mesh does without a geometry shader.
  void evaluate(const std::shared_ptr<Patches>& patches) {
    const uint32_t most = primitives_for(Mesh::max_primitives, keys_);
    const uint32_t enough = primitives_for(Mesh::max_primitives / 4, keys_);
    PatchWork work;
    for (uint32_t index = 0; index < patches->kept.size(); ++index) {
      const uint32_t total = patches->kept[index].primitive_count;
      for (uint32_t first = 0; first < total && !Watchdog::has_expired(); first += most) {
        if (!work.patches) work = {patches, index, first};
        work.primitive_count += std::min(total - first, most);
        if (work.primitive_count >= enough) end_evaluation_batch(std::exchange(work, {}), false);
      }
    }
    if (work.patches)
      end_evaluation_batch(work, work.primitive_count * keys_.expansion <= Batch::max_primitives / inline_fraction);
  }

  void end_evaluation_batch(const PatchWork& work, bool is_small) {
    Batch batch = begin_batch();
    batch.patches = scene_->arena().make<PatchWork>(work);
    is_small || !shares_work() ? scene_->run_now(batch) : defer(batch);
  }

  /// The application's arrays are ours only until the call returns. Control batches are waited for in the same way.
  void return_borrowed_memory() {
    if (std::exchange(borrows_, false)) pool().wait_for_early(*scene_);
  }

  const pipe::Draw& draw_;
  const GeometryKeys& keys_;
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
  uint32_t draw_id_ = draw_.first_draw_id;
  std::vector<std::shared_ptr<Patches>> controlled_;  ///< Those of the control batches that are under way.
};

}  // namespace

void draw_in_batches(const pipe::Draw& draw, const GeometryKeys& keys, OrderedEffects* ordered, Recorder& recorder,
                     Queue& queue) {
  const jit::FloatMode float_mode;
  const Watchdog watchdog(*queue.timeline());
  Batcher(draw, keys, ordered, recorder, queue).run();
}

}  // namespace lp::driver
