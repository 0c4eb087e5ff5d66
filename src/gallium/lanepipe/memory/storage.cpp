#include "gallium/lanepipe/memory/storage.h"

#include <algorithm>
#include <bit>

#include "gallium/jit/locality.h"
#include "gallium/lanepipe/resource/layout.h"
#include "util/bits.h"

namespace lp::driver {
namespace {

using namespace jit;
using Words = Storage::Words;

constexpr unsigned all_words = 0xf;
constexpr uint32_t quad_bytes = 16;

/// What an empty range points to, since a load that no lane makes may still read its base.
constexpr std::array<std::byte, memory_slack> nothing{};

/// The words from whichever arm of a uniform branch is taken.
Words either(Builder& b, Bool condition, FunctionRef<Words()> then, FunctionRef<Words()> otherwise,
             Likelihood of_otherwise = Likelihood::unknown) {
  std::array words{Var<U32>(b), Var<U32>(b), Var<U32>(b), Var<U32>(b)};
  const auto assign = [&](const Words& made) { std::copy(made.begin(), made.end(), words.begin()); };
  b.begin_if(condition);
  assign(then());
  b.begin_else(of_otherwise);
  assign(otherwise());
  b.end_if();
  return {words[0].get(), words[1].get(), words[2].get(), words[3].get()};
}

}  // namespace

StorageDescriptor::StorageDescriptor(std::byte* start, size_t bytes)
    : memory(start), size(std::min<size_t>(bytes, max_bytes)) {}

Storage Storage::buffer(Builder& b, Ptr descriptor, bool unchanging) {
  const Ptr memory = b.load_invariant<Ptr>(descriptor + int64_t{offsetof(StorageDescriptor, memory)});
  const U32 size = b.load_invariant<U32>(descriptor + int64_t{offsetof(StorageDescriptor, size)});
  return {b, select(size == 0, Ptr(nothing.data()), memory), size, Sharing::threads, unchanging};
}

Storage Storage::shared(Builder& b, Ptr memory, uint32_t bytes) { return {b, memory, bytes, Sharing::none}; }

/// Whether the range holds the word that lies `word` words after `offset`. Nothing here can overflow.
Bool Storage::holds(U32 offset, unsigned word) const {
  return offset < U32(max(I32(size_) - static_cast<int>(4 * word + 3), I32(0)));
}

Words Storage::gather(U32 offset, unsigned components) const {
  Words words;
  for (const unsigned word : SetBits(components)) {
    const Ptr base = memory_ + int64_t{4} * word;
    const Bool inside = holds(offset, word);
    words[word] =
        unchanging_ ? b_.gather_invariant<U32>(base, I32(offset), inside) : b_.gather<U32>(base, I32(offset), inside);
  }
  return words;
}

Words Storage::load_quads(U32 offset) const {
  Words words = b_.gather_quad(memory_, I32(min(offset, size_)));
  for (unsigned word = 0; word < 4; ++word) words[word] = select(holds(offset, word), words[word], 0);
  return words;
}

/// If the lanes' words lie in the two vectors that start at lane 0's, a permute picks them out.
Words Storage::load_nearby(U32 offset, unsigned components) const {
  const uint32_t vector_bytes = 4 * b_.lanes();
  const U32 first = first_lane(offset);
  const U32 distance = spread(offset);
  const auto from_window = [&] {
    Words words;
    for (const unsigned word : SetBits(components)) {
      const Ptr window = memory_ + first + int64_t{4} * word;
      const U32 lower = b_.load_lanes<U32>(window);
      words[word] = permute(lower, b_.load_lanes<U32>(window + int64_t{vector_bytes}), I32(distance >> 2));
    }
    return words;
  };
  const Bool close = none(b_.active() & (distance > 2 * vector_bytes - 4));
  const Bool inside = holds(first, 2 * b_.lanes() + std::bit_width(components) - 2);
  return either(
      b_, close & inside, from_window, [&] { return gather(offset, components); }, Likelihood::rare);
}

Words Storage::load(U32 offset, unsigned components) const {
  if (offset.constant()) return gather(offset, components);  // The other ways would count towards the size limit.
  return either(
      b_, is_uniform(offset), [&] { return gather(offset, components); },
      [&] { return std::popcount(components) > 2 ? load_quads(offset) : load_nearby(offset, components); });
}

void Storage::store(U32 offset, const Words& words, unsigned components, Bool live) const {
  const auto word_by_word = [&] {
    for (const unsigned word : SetBits(components)) {
      store_or_scatter(b_, memory_ + int64_t{4} * word, I32(offset), words[word], live & holds(offset, word));
    }
  };
  if (components != all_words) return word_by_word();
  const Bool in_a_row = spread(offset) == U32(b_.lane_index()) * quad_bytes;
  b_.when(
      all(in_a_row & live & b_.active() & holds(offset, 3)),
      [&] { b_.store_quads(memory_ + first_lane(offset), words); }, word_by_word);
}

U32 Storage::atomic(U32 offset, const AtomicOperation& operation, Bool live) const {
  return b_.atomic(memory_, I32(offset & ~3U), operation, live & holds(offset, 0), sharing_);
}

}  // namespace lp::driver
