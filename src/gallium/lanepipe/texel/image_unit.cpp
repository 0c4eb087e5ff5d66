#include "gallium/lanepipe/texel/image_unit.h"

#include <algorithm>
#include <cstddef>

#include "gallium/jit/locality.h"
#include "gallium/lanepipe/texel/footprint.h"
#include "gallium/lanepipe/texel/target.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::TextureTarget;

/// A bound image, as generated code sees it.
class BoundImage {
 public:
  BoundImage(Builder& b, const ImageKey& key, Ptr descriptor)
      : layout(format::describe(key.format)), b_(b), key_(key), descriptor_(descriptor) {}

  U32 size(unsigned axis) const { return field<U32>(offsetof(ImageDescriptor, size) + size_t{4} * axis); }
  U32 samples() const { return field<U32>(offsetof(ImageDescriptor, samples)); }
  /// From the start of a texel to one of its words.
  int64_t word_offset(unsigned word) const { return word * (is_buffer() ? 4 : sampling::word_pitch); }

  /// Gives `access` the places of the texels that exist.
  void visit(const ImagePosition& position, sampling::SegmentAccess access) const {
    const Ptr memory = field<Ptr>(offsetof(ImageDescriptor, memory));
    const U32 x = position.coordinates[0];
    Bool inside = x < size(0);
    if (is_buffer()) return access(memory, I32(x * layout.bytes), inside);

    U32 block = (x >> 2) * (block_texels * layout.bytes / (key_.huge ? huge_unit : 1));
    U32 lane = x & 3;
    const auto step = [&](U32 count, size_t pitch, Bool exists) {
      block += count * field<U32>(pitch);
      inside &= exists;
    };
    const unsigned planar = std::min(image_dimensions(key_.target), 2U);
    if (planar == 2) {
      const U32 y = position.coordinates[1];
      step(y >> 2, offsetof(ImageDescriptor, row_pitch), y < size(1));
      lane |= (y & 3) << 2;
    }
    if (tgsi::coordinate_count(key_.target) > planar) {
      const U32 layer = position.coordinates[planar];
      step(layer, offsetof(ImageDescriptor, layer_pitch), layer < size(2));
    }
    if (is_multisampled(key_.target))
      step(position.sample, offsetof(ImageDescriptor, sample_pitch), position.sample < samples());

    const U32 within = lane * size_of(word_element(layout));
    if (!key_.huge) return access(memory, I32(block + within), inside);
    sampling::for_each_segment(b_, memory, select(inside, block, 0), within,
                               [&](Ptr base, I32 offset, Bool lanes) { access(base, offset, lanes & inside); });
  }

  const format::Description& layout;

 private:
  bool is_buffer() const { return key_.target == TextureTarget::buffer; }
  template <typename T>
  T field(size_t offset) const {
    return b_.load_invariant<T>(descriptor_ + static_cast<int64_t>(offset));
  }

  Builder& b_;
  const ImageKey& key_;
  Ptr descriptor_;
};

}  // namespace

Components ImageUnit::size() const {
  if (key_.format == format::Format::none) return {};
  const BoundImage image(b_, key_, descriptor_);
  const unsigned dimensions = image_dimensions(key_.target);
  Components size;
  for (unsigned axis = 0; axis < dimensions; ++axis) size[axis] = image.size(axis);
  if (is_array(key_.target)) size[dimensions] = is_cube(key_.target) ? whole_cubes(image.size(2)) : image.size(2);
  return size;
}

U32 ImageUnit::samples() const {
  return key_.format == format::Format::none ? 0 : BoundImage(b_, key_, descriptor_).samples();
}

Components ImageUnit::load(const ImagePosition& position) const {
  if (key_.format == format::Format::none) return {};
  const BoundImage image(b_, key_, descriptor_);
  sampling::WordVars texel(b_);
  image.visit(position, [&](Ptr base, I32 offset, Bool lanes) {
    TexelWords words = texel.get();
    for (unsigned word = 0; word < word_count(image.layout); ++word)
      words[word] |= b_.gather<U32>(base + image.word_offset(word), offset, lanes);
    texel.set(words);
  });
  return decode_texel(image.layout, texel.get());
}

void ImageUnit::store(const ImagePosition& position, const Components& value, Bool live) const {
  if (key_.format == format::Format::none) return;
  const BoundImage image(b_, key_, descriptor_);
  const TexelWords words = encode_texel(image.layout, value);
  image.visit(position, [&](Ptr base, I32 offset, Bool lanes) {
    for (unsigned word = 0; word < word_count(image.layout); ++word)
      store_or_scatter(b_, base + image.word_offset(word), offset, words[word], lanes & live,
                       word_element(image.layout));
  });
}

U32 ImageUnit::atomic(const ImagePosition& position, const AtomicOperation& operation, Bool live) const {
  const BoundImage image(b_, key_, descriptor_);
  if (image.layout.bytes != 4) return 0;
  Var<U32> old(b_);
  image.visit(position,
              [&](Ptr base, I32 offset, Bool lanes) { old |= b_.atomic(base, offset, operation, lanes & live); });
  return old;
}

}  // namespace lp::driver
