#include "gallium/lanepipe/raster/traits.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "gallium/lanepipe/raster/fragment_io.h"

namespace lp::driver {
namespace {

/// No lane of a stamp is further than this from its triangle's origin, along either axis.
constexpr float reach = 2 * tile_size + 1;
/// A product of two numbers up to this size is finite.
constexpr float moderate = 0x1p60F;

template <typename T>
T read(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

/// One triangle's part of a setup.
class Triangle {
 public:
  Triangle(const std::byte* setups, uint32_t triangle, unsigned setup_row_bytes)
      : words_(setups + triangle),
        setup_row_bytes_(setup_row_bytes),
        varyings_(read<const std::byte*>(words_ - triangle % setup_row_bytes)) {}

  bool faces_back() const { return (word<uint32_t>(setup_vertex) & back_facing_bit) != 0; }

  /// Interpolation would flush a denormal, might turn minus zero into plus zero, and makes NaN of infinity.
  bool is_constant(Row row) const {
    const auto bits = [&](unsigned corner) {
      const uint32_t vertex = word<uint32_t>(setup_vertex + corner) & ~back_facing_bit;
      return read<uint32_t>(varyings_ + vertex + size_t{row} * row_bytes);
    };
    return bits(0) == bits(1) && bits(0) == bits(2) && (bits(0) == 0 || std::isnormal(std::bit_cast<float>(bits(0))));
  }

  float value(unsigned plane) const { return std::abs(word<float>(plane + 2)); }
  /// How far a plane can move from its value.
  float swing(unsigned plane) const {
    return reach * (std::abs(word<float>(plane)) + std::abs(word<float>(plane + 1)));
  }
  bool are_moderate(unsigned two_planes) const {
    return value(two_planes) + swing(two_planes) + value(two_planes + 3) + swing(two_planes + 3) < moderate;
  }
  /// Also in the lanes that it does not cover. An infinite weight makes NaN of any varying.
  bool has_finite_weights(PlaneKey planes) const {
    if (planes.linear && !are_moderate(setup_linear)) return false;
    const auto least_inverse_w = [&] { return 0.99F * value(setup_inverse_w) - swing(setup_inverse_w); };
    return !planes.perspective || (are_moderate(setup_perspective) && least_inverse_w() > 1 / moderate);
  }

 private:
  template <typename T>
  T word(unsigned row) const {
    return read<T>(words_ + size_t{row} * setup_row_bytes_);
  }

  const std::byte* words_;
  unsigned setup_row_bytes_;
  const std::byte* varyings_;  ///< Null if there are none.
};

}  // namespace

TraitFinder::TraitFinder(const Shader& shader, const ShadeKey& key, unsigned lanes)
    : planes_(planes_needed(shader, key)), setup_row_bytes_(4 * lanes) {
  const VaryingRows rows(shader, key.two_sided, key.smooth);
  for (unsigned input = 0; input < rows.front.size() && input < TriangleTraits::max_inputs; ++input) {
    if (interpolation_of(shader.source().inputs[input], key.flat_shade) == tgsi::Interpolation::flat) continue;
    for (unsigned i = 0; i < 4; ++i) {
      if (rows.front[input][i] == no_row) continue;
      components_.push_back({static_cast<uint16_t>(4 * input + i), rows.front[input][i], rows.back[input][i]});
    }
  }
}

TriangleTraits TraitFinder::operator()(const TileCall& call, uint32_t triangle) const {
  const Triangle examined(call.setups, triangle, setup_row_bytes_);
  TriangleTraits traits;
  if (!examined.has_finite_weights(planes_)) return traits;
  traits.constant_w = planes_.perspective && examined.swing(setup_inverse_w) == 0;
  for (const auto& [bit, front, back] : components_)
    traits.constant_components[bit] = examined.is_constant(examined.faces_back() ? back : front);
  return traits;
}

}  // namespace lp::driver
