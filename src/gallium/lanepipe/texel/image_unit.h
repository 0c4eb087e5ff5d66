#pragma once

// The image instructions of TGSI, in lane IR.

#include <array>

#include "gallium/lanepipe/texel/codec.h"
#include "gallium/lanepipe/texel/image_binding.h"

namespace lp::driver {

struct ImagePosition {
  /// As GLSL gives them: the layer comes last, and a cube's third is 6 * layer + face. Others are ignored.
  std::array<jit::U32, 3> coordinates;
  jit::U32 sample;  ///< For multisample targets.
};

/// A texel outside the image reads as if all its bits were zero, and is never written. Values are floats or integers,
/// as the key's format says.
class ImageUnit {
 public:
  /// `descriptor` points to an ImageDescriptor that does not change while the routine runs.
  ImageUnit(jit::Builder& b, const ImageKey& key, jit::Ptr descriptor) : b_(b), key_(key), descriptor_(descriptor) {}

  /// What imageSize returns, in the first components.
  Components size() const;
  jit::U32 samples() const;

  Components load(const ImagePosition& position) const;
  /// These two act for the lanes that are active and `live`.
  void store(const ImagePosition& position, const Components& value, jit::Bool live = true) const;
  /// On the bits of a texel of four bytes. With any other format, it does nothing and returns zero.
  jit::U32 atomic(const ImagePosition& position, const jit::AtomicOperation& operation, jit::Bool live = true) const;

 private:
  jit::Builder& b_;
  ImageKey key_;
  jit::Ptr descriptor_;
};

}  // namespace lp::driver
