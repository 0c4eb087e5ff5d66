#include "gallium/lanepipe/texel/reference_sampler.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gallium/lanepipe/texel/target.h"

namespace lp::driver {
namespace {

using pipe::Filter;
using pipe::MipFilter;
using pipe::Wrap;
using Texel = std::array<int, 3>;

int modulo(int value, int divisor) { return (value % divisor + divisor) % divisor; }
int mirror(int value) { return value >= 0 ? value : -(1 + value); }

/// Table 8.20. An index outside the image means the border.
int wrap_index(Wrap wrap, int index, int size, bool linear) {
  switch (wrap) {
    case Wrap::repeat: return modulo(index, size);
    case Wrap::mirrored_repeat: return size - 1 - mirror(modulo(index, 2 * size) - size);
    case Wrap::clamp_to_edge: return std::clamp(index, 0, size - 1);
    case Wrap::clamp_to_border: return index;
    case Wrap::clamp: return linear ? index : std::clamp(index, 0, size - 1);
    case Wrap::mirror_clamp_to_edge: return std::min(mirror(index), size - 1);
    case Wrap::mirror_clamp_to_border: return mirror(index);
    default: return linear ? mirror(index) : std::min(mirror(index), size - 1);
  }
}

/// The reverse of table 8.19, for face coordinates between -1 and 1.
std::array<double, 4> cube_direction(unsigned face, double s, double t) {
  const std::array<std::array<double, 4>, 6> directions{
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  return directions[face];
}

class Reference {
 public:
  Reference(const Binding& binding, const Sample& sample)
      : binding_(binding),
        state_(binding.state),
        sample_(sample),
        target_(binding.declared.target),
        seamless_(is_cube(target_) && state_.seamless_cube),
        coordinates_(sample.coordinates) {
    if (is_cube(target_)) std::tie(face_, coordinates_) = reference_cube_face(sample.coordinates);
    if (is_array(target_)) {
      const unsigned step = is_cube(target_) ? 6 : 1;
      const unsigned last = binding.view.layer_count / step - 1;
      layer_ = step * std::lrint(std::clamp<double>(sample.coordinates[tgsi::dimension_count(target_)], 0, last));
    }
    if (target_ != tgsi::TextureTarget::tex_3d) layer_ += binding.view.first_layer;
  }

  std::optional<ExactColor> result() {
    const double lod = std::clamp<double>(sample_.lod + state_.lod_bias, state_.min_lod, state_.max_lod);
    const bool linear = (lod > 0 ? state_.min_filter : state_.mag_filter) == Filter::linear;
    const double level =
        state_.mip_filter == MipFilter::none ? 0 : std::clamp<double>(lod, 0, binding_.view.level_count - 1);
    if (state_.mip_filter == MipFilter::linear) {
      const double fraction = level - std::floor(level);
      add_level(std::lrint(std::floor(level)), linear, 1 - fraction);
      if (fraction > 0) add_level(std::lrint(std::ceil(level)), linear, fraction);
    } else {
      add_level(std::lrint(std::ceil(level + 0.5)) - 1, linear, 1);
    }
    if (open_) return std::nullopt;
    const std::array<double, 6> sources{sum_[0], sum_[1], sum_[2], sum_[3], 0, 1};
    ExactColor color;
    for (unsigned c = 0; c < 4; ++c) color[c] = sources[static_cast<unsigned>(binding_.view.swizzle[c])];
    return color;
  }

 private:
  void add_level(unsigned index, bool linear, double share) {
    const unsigned level = binding_.view.first_level + index;
    const LevelLayout& layout = binding_.texture->layout().levels[level];
    const Texel size{static_cast<int>(layout.width), static_cast<int>(layout.height), static_cast<int>(layout.layers)};
    const unsigned dimensions = image_dimensions(target_);
    for (unsigned corner = 0; corner < (linear ? 1U << dimensions : 1); ++corner) {
      Texel texel{};
      double weight = share;
      for (unsigned axis = 0; axis < dimensions; ++axis) {
        const Wrap wrap = seamless_ ? Wrap::clamp : state_.wrap[axis];
        const double u = position(axis, wrap, size[axis]) - (linear ? 0.5 : 0);
        const double fraction = u - std::floor(u);
        const bool second = corner >> axis & 1;
        if (linear) weight *= second ? fraction : 1 - fraction;
        open_ |= !linear && fraction != 0 && std::abs(u - std::round(u)) < 1e-3;
        texel[axis] = wrap_index(wrap, static_cast<int>(std::floor(u)) + second, size[axis], linear);
      }
      const format::FloatColor color = compared(read(level, texel, size));
      for (unsigned c = 0; c < 4; ++c) sum_[c] += weight * color[c];
    }
  }

  double position(unsigned axis, Wrap wrap, int size) const {
    const double u = coordinates_[axis] * (target_ == tgsi::TextureTarget::rect ? 1 : size) + sample_.offset[axis];
    if (wrap == Wrap::clamp) return std::clamp<double>(u, 0, size);
    return wrap == Wrap::mirror_clamp ? std::clamp<double>(u, -size, size) : u;
  }

  format::FloatColor read(unsigned level, Texel texel, Texel size) {
    const auto outside = [&](unsigned axis) { return texel[axis] < 0 || texel[axis] >= size[axis]; };
    unsigned face = face_;
    if (seamless_ && (outside(0) || outside(1))) {
      open_ |= outside(0) && outside(1);
      // A point just over the edge, level with the texel's centre.
      const auto over = [&](unsigned axis) {
        return std::clamp((2.0 * texel[axis] + 1) / size[0] - 1, -1.0001, 1.0001);
      };
      const auto [neighbour, where] = reference_cube_face(cube_direction(face, over(0), over(1)));
      face = neighbour;
      for (unsigned axis = 0; axis < 2; ++axis)
        texel[axis] = std::min(static_cast<int>(where[axis] * size[0]), size[0] - 1);
    }
    if (outside(0) || outside(1) || outside(2)) return border();
    return binding_.texture->read({level, layer_ + face + texel[2], unsigned(texel[0]), unsigned(texel[1])});
  }

  format::FloatColor border() const {
    auto color = std::bit_cast<format::FloatColor>(state_.border);
    std::array<std::byte, 16> stored;
    format::pack_float(format::describe(binding_.view.format), stored.data(), {&color, 1});
    format::unpack_float(format::describe(binding_.view.format), stored.data(), {&color, 1});
    return color;
  }

  format::FloatColor compared(format::FloatColor color) {
    if (!state_.compare_enabled) return color;
    const bool is_float = format::describe(binding_.view.format).is_float();
    const double reference = is_float ? sample_.reference : std::clamp(sample_.reference, 0.0, 1.0);
    open_ |= reference != color[0] && std::abs(reference - color[0]) < 1e-4;
    // The bits of a comparison's number say whether it accepts less, equal and greater.
    const unsigned order = reference < color[0] ? 0 : reference == color[0] ? 1 : 2;
    return {static_cast<float>(static_cast<unsigned>(state_.compare) >> order & 1), 0, 0, 1};
  }

  const Binding& binding_;
  const pipe::SamplerState& state_;
  const Sample& sample_;
  tgsi::TextureTarget target_;
  bool seamless_;
  std::array<double, 4> coordinates_;
  unsigned face_ = 0;
  unsigned layer_ = 0;
  ExactColor sum_{};
  bool open_ = false;
};

}  // namespace

std::optional<ExactColor> reference_sample(const Binding& binding, const Sample& sample) {
  return Reference(binding, sample).result();
}

std::pair<unsigned, std::array<double, 4>> reference_cube_face(const std::array<double, 4>& direction) {
  const auto [x, y, z, layer] = direction;
  const double major = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const unsigned face = std::abs(z) == major ? 4 + (z < 0) : std::abs(y) == major ? 2 + (y < 0) : x < 0;
  const std::array s{-z, z, x, x, x, -x};
  const std::array t{-y, -y, z, -z, -y, -y};
  return {face, {(s[face] / major + 1) / 2, (t[face] / major + 1) / 2}};
}

}  // namespace lp::driver
