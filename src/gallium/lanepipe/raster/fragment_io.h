#pragma once

#include <array>
#include <span>

#include "gallium/lanepipe/raster/emit.h"
#include "gallium/lanepipe/raster/keys.h"
#include "gallium/lanepipe/raster/traits.h"
#include "gallium/lanepipe/state/linkage.h"
#include "gallium/lanepipe/state/stage_io.h"

namespace lp::driver {

/// One run of a fragment shader: a stamp, with all of its samples or with one.
struct Invocation {
  jit::Ptr call;      ///< TileCall
  jit::Ptr state;     ///< FragmentState
  jit::U32 triangle;  ///< StampHeader::setup
  TriangleTraits traits;
  StampPlace place;
  jit::U32 first_sample;
  std::span<const jit::Bool> covered;  ///< From that sample on.
};

/// The planes that FragmentIo reads for a shader, apart from the depth of late tests.
PlaneKey planes_needed(const Shader& shader, const ShadeKey& key);

/// Whether a shader's inputs depend on which samples the primitive covers, before any test.
bool sees_coverage(const Shader& shader, const ShadeKey& key);

/// Interpolates a fragment shader's inputs (GL 4.6, section 14.6.1).
class FragmentIo final : public StageIo {
 public:
  FragmentIo(jit::Builder& builder, const Shader& shader, const ShadeKey& key, const UnitKeys& units,
             const Invocation& invocation);

  jit::F32 input(unsigned index, unsigned component, unsigned vertex) override;
  jit::F32 system_value(tgsi::SystemValue value, unsigned component) override;
  jit::F32 interpolate(unsigned index, unsigned component, const InterpolationPoint& point) override;
  jit::Bool input_is_zero(unsigned index, unsigned component) override;
  RegisterValue framebuffer(unsigned draw_buffer) override;
  jit::Bool front_facing() override { return back_facing() == 0; }
  void after_kill(jit::Bool live) override { b.continue_if(!b.any_strand(live)); }

  jit::U32 back_facing() { return word<jit::U32>(setup_vertex) & back_facing_bit; }
  /// Of one of the invocation's samples.
  jit::F32 depth(unsigned sample);
  /// The share of the pixel that a smooth point or line covers.
  jit::F32 smooth_coverage();

 private:
  using Weights = std::array<jit::F32, 2>;

  template <typename T>
  T word(unsigned row) {
    return field<T>(setup_, size_t{row} * 4 * b.lanes());
  }
  LinearPlane plane(unsigned row) { return {word<jit::F32>(row), word<jit::F32>(row + 1), word<jit::F32>(row + 2)}; }
  jit::F32 inverse_w(const Point& point);
  Point sample_offset(jit::U32 sample);
  Point sample_offset() { return key_.per_sample ? sample_offset(invocation_.first_sample) : Point{}; }
  Point centroid_offset();
  Point position(tgsi::Location location);
  Point position(const InterpolationPoint& point);
  Weights weights_at(tgsi::Interpolation interpolation, const Point& point);
  jit::U32 row_of(unsigned index, unsigned component);
  jit::F32 weighted(jit::U32 row, const Weights& weights);
  jit::F32 vertex_value(unsigned corner, jit::U32 row);
  jit::F32 varying(jit::U32 row, tgsi::Interpolation interpolation, tgsi::Location location = tgsi::Location::center);
  jit::F32 frag_coord(unsigned component);

  const Shader& shader_;
  const ShadeKey& key_;
  const Invocation invocation_;
  const VaryingRows rows_;
  const jit::Ptr values_;
  jit::Ptr setup_;
  jit::Ptr varyings_;
  /// By Location. Made in advance, since the shader may first ask for them inside a branch.
  std::array<Weights, 3> perspective_weights_;
};

}  // namespace lp::driver
