#include "gallium/lanepipe/raster/depth_stencil.h"

#include "gallium/format/numeric.h"
#include "gallium/lanepipe/texel/codec.h"

namespace lp::driver {
namespace {

using namespace jit;
using pipe::StencilOp;

/// The depth or the stencil of a stamp, in memory.
class StoredChannel {
 public:
  StoredChannel(Builder& builder, const format::Description& layout, format::Channel channel, Ptr texels)
      : b(builder),
        address_(texels + int64_t{channel.shift} / 32 * (block_texels * 4)),
        element_(word_element(layout)),
        shift_(channel.shift % 32),
        // Padding is always zero, so only a neighbour in the same word has to be masked.
        mask_(layout.bytes == 4 && layout.has_depth() && layout.has_stencil()
                  ? format::max_unsigned(channel.bits) << shift_
                  : ~0U),
        word_(b.load_lanes<U32>(address_, element_)) {}

  U32 value() const { return (word_ & mask_) >> shift_; }

  void write(U32 value, Bool lanes) const {
    b.store_lanes(address_, select(lanes, (word_ & ~mask_) | value << shift_, word_), true, element_);
  }

 private:
  Builder& b;
  Ptr address_;
  Element element_;
  unsigned shift_;
  uint32_t mask_;
  U32 word_;
};

/// `depth` is already in [0, 1].
U32 encode_depth(format::Channel channel, F32 depth) {
  if (channel.bits == 32) return encode_channel(channel, as<U32>(depth));
  return U32(round_to_i32(depth * static_cast<float>(format::max_unsigned(channel.bits))));
}

/// Compares `depth` with what is stored, as the buffer would hold it.
Bool compare_depth(pipe::Compare function, format::Channel channel, F32 depth, U32 stored) {
  if (channel.type == format::ChannelType::sfloat) return compare(function, depth, as<F32>(stored));
  const U32 encoded = encode_depth(channel, depth);
  return channel.bits == 32 ? compare(function, encoded, stored) : compare(function, I32(encoded), I32(stored));
}

StoredChannel stored_depth(Builder& b, const TestKey& key, Ptr call, const TestedSample& in) {
  const format::Description& layout = format::describe(key.depth_format);
  return {b, layout, layout.depth(), in.place.texels(b, call, depth_target, layout.bytes, in.sample)};
}

Bool is_within_bounds(Builder& b, const TestKey& key, Ptr call, Ptr values, const TestedSample& in) {
  const format::Channel channel = format::describe(key.depth_format).depth();
  const U32 stored = stored_depth(b, key, call, in).value();
  const auto bound = [&](size_t index) {
    return field<F32>(b, values, offsetof(FragmentValues, depth_bounds) + 4 * index);
  };
  return compare_depth(pipe::Compare::less_equal, channel, bound(0), stored) &
         compare_depth(pipe::Compare::greater_equal, channel, bound(1), stored);
}

/// Returns the lanes whose depth would pass, and writes those of them that are in `lanes`.
Bool emit_depth(Builder& b, const TestKey& key, Ptr call, const TestedSample& in, Bool lanes) {
  if (!key.has_depth()) return true;
  const format::Channel channel = format::describe(key.depth_format).depth();
  const StoredChannel stored = stored_depth(b, key, call, in);
  const Bool passes = compare_depth(key.depth_compare, channel, in.depth, stored.value());
  if (key.depth_write) stored.write(encode_depth(channel, in.depth), lanes & passes);
  return passes;
}

U32 apply(StencilOp op, U32 stencil, U32 reference) {
  switch (op) {
    case StencilOp::keep: break;
    case StencilOp::zero: return 0;
    case StencilOp::replace: return reference;
    case StencilOp::increment: return add_sat_u8(stencil, 1);
    case StencilOp::decrement: return sub_sat_u8(stencil, 1);
    case StencilOp::invert: return ~stencil;
    case StencilOp::increment_wrap: return stencil + 1;
    case StencilOp::decrement_wrap: return stencil - 1;
  }
  return stencil;
}

}  // namespace

Bool emit_tests(Builder& b, const TestKey& key, Ptr call, Ptr values, TestedSample in) {
  if (key.depth_bounds) in.covered &= is_within_bounds(b, key, call, values, in);
  if (!key.has_stencil()) return in.covered & emit_depth(b, key, call, in, in.covered);

  const format::Description& layout = format::describe(key.stencil_format);
  const Ptr texels = in.place.texels(b, call, stencil_target, layout.bytes, in.sample);
  const Ptr face = (values + offsetof(FragmentValues, stencil)).at(in.back_facing, sizeof(StencilValues));
  const auto by_face = [&](const auto& make) {
    return key.stencil[0] == key.stencil[1] ? make(key.stencil[0])
                                            : select(in.back_facing != 0, make(key.stencil[1]), make(key.stencil[0]));
  };
  const U32 reference = in.stencil_reference.value_or(field<U32>(b, face, offsetof(StencilValues, reference)));
  const U32 value_mask = field<U32>(b, face, offsetof(StencilValues, value_mask));
  const U32 stencil = StoredChannel(b, layout, layout.stencil(), texels).value();

  const Bool stencil_passes = by_face([&](const StencilKey& side) {
    return compare(side.compare, I32(reference & value_mask), I32(stencil & value_mask));
  });
  const Bool depth_passes = emit_depth(b, key, call, in, in.covered & stencil_passes);
  if (key.writes_stencil()) {
    const U32 result = by_face([&](const StencilKey& side) {
      const U32 tested =
          select(depth_passes, apply(side.pass, stencil, reference), apply(side.depth_fail, stencil, reference));
      return select(stencil_passes, tested, apply(side.fail, stencil, reference));
    });
    const U32 write_mask = field<U32>(b, face, offsetof(StencilValues, write_mask));
    // Loaded again, since the depth may share its word.
    StoredChannel(b, layout, layout.stencil(), texels)
        .write((result & write_mask) | (stencil & ~write_mask), in.covered);
  }
  return in.covered & stencil_passes & depth_passes;
}

}  // namespace lp::driver
