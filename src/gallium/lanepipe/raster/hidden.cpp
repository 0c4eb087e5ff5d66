#include "gallium/lanepipe/raster/hidden.h"

#include <array>

#include "gallium/lanepipe/raster/stamp.h"

namespace lp::driver {
namespace {

/// The coverage of all of a stamp's samples is `count` Words.
template <typename Word, size_t count>
void remove_hidden_of(std::byte* list, std::span<Segment> segments) {
  using Coverage = std::array<Word, count>;
  struct Stamp {
    StampHeader header;
    Coverage coverage;
  };
  const auto stamp_at = [&](uint32_t offset) { return reinterpret_cast<Stamp*>(list + offset); };

  std::array<Coverage, most_stamps_in_tile> painted{};
  for (size_t index = segments.size(); index-- > 0;) {
    Segment& segment = segments[index];
    const Word hides = segment.state->code->hides ? ~Word{0} : 0;
    const Stamp* const first = stamp_at(segment.first);
    Stamp* kept = stamp_at(segment.end);
    for (const Stamp* next = kept; next != first;) {
      Stamp stamp = *--next;
      Coverage& later = painted[(stamp.header.place >> 21 & 0x1f0) | (stamp.header.place >> 10 & 0xf)];
      Word shows = 0;
      for (size_t word = 0; word < count; ++word) {
        stamp.coverage[word] &= ~later[word];
        later[word] |= stamp.coverage[word] & hides;
        shows |= stamp.coverage[word];
      }
      kept[-1] = stamp;
      kept -= shows != 0 ? 1 : 0;
    }
    segment.first = static_cast<uint32_t>(reinterpret_cast<std::byte*>(kept) - list);
  }
}

}  // namespace

void remove_hidden(std::byte* stamps, std::span<Segment> segments, unsigned samples) {
  switch (samples) {
    case 4: return remove_hidden_of<uint64_t, 1>(stamps, segments);
    case 8: return remove_hidden_of<uint64_t, 2>(stamps, segments);
    case 16: return remove_hidden_of<uint64_t, 4>(stamps, segments);
    default: return remove_hidden_of<uint32_t, 1>(stamps, segments);
  }
}

}  // namespace lp::driver
