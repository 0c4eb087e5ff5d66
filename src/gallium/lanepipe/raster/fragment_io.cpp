#include "gallium/lanepipe/raster/fragment_io.h"

#include <algorithm>

#include "gallium/lanepipe/raster/blend.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::Interpolation;
using tgsi::Location;
using tgsi::SystemValue;

template <typename Predicate>
bool reads_input(const Shader& shader, const Predicate& is_wanted) {
  const std::vector<tgsi::Varying>& inputs = shader.source().inputs;
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (shader.info().inputs_read[index] != 0 && is_wanted(inputs[index])) return true;
  }
  return false;
}

}  // namespace

PlaneKey planes_needed(const Shader& shader, const ShadeKey& key) {
  const tgsi::ShaderInfo& info = shader.info();
  const auto interpolates = [&](Interpolation how) {
    return reads_input(shader,
                       [&](const tgsi::Varying& input) { return interpolation_of(input, key.flat_shade) == how; });
  };
  return {
      .depth = (info.frag_coord_read & tgsi::mask_z) != 0,
      .perspective = interpolates(Interpolation::perspective) || (info.frag_coord_read & tgsi::mask_w) != 0,
      .linear = interpolates(Interpolation::linear) || info.system_values.has(SystemValue::point_coord) || key.smooth};
}

bool sees_coverage(const Shader& shader, const ShadeKey& key) {
  const tgsi::ShaderInfo& info = shader.info();
  const bool sees_mask =
      info.system_values.has(SystemValue::sample_mask) && !shader.source().properties.post_depth_coverage;
  return key.samples.apart && !key.per_sample &&
         (sees_mask || info.interpolates_at_centroid ||
          reads_input(shader, [](const tgsi::Varying& input) { return input.location == Location::centroid; }));
}

FragmentIo::FragmentIo(Builder& builder, const Shader& shader, const ShadeKey& key, const UnitKeys& units,
                       const Invocation& invocation)
    : StageIo(builder, invocation.state + offsetof(FragmentState, stage), units),
      shader_(shader),
      key_(key),
      invocation_(invocation),
      rows_(shader, key.two_sided, key.smooth),
      values_(field<Ptr>(invocation.state, offsetof(FragmentState, values))) {
  const Ptr setups = field<Ptr>(invocation.call, offsetof(TileCall, setups));
  setup_ = setups + invocation.triangle;
  varyings_ = b.load_invariant<Ptr>(setups + (invocation.triangle & ~(4 * b.lanes() - 1)));
  for (const Location location : {Location::center, Location::centroid, Location::sample})
    perspective_weights_[static_cast<size_t>(location)] = weights_at(Interpolation::perspective, position(location));
}

F32 FragmentIo::inverse_w(const Point& point) {
  return invocation_.traits.constant_w ? plane(setup_inverse_w).value : plane(setup_inverse_w).at(point);
}

Point FragmentIo::sample_offset(U32 sample) {
  const Ptr offset = Ptr(sample_pattern(key_.samples.count).data()).at(sample, sizeof(SampleOffset));
  return {to_f32(b.load_invariant<I32>(offset + offsetof(SampleOffset, x), Element::s8)) * sample_offset_unit,
          to_f32(b.load_invariant<I32>(offset + offsetof(SampleOffset, y), Element::s8)) * sample_offset_unit};
}

/// The centre of a pixel that is covered wholly or not at all, and otherwise its first covered sample.
Point FragmentIo::centroid_offset() {
  Point offset;
  Bool whole = true;
  for (size_t sample = invocation_.covered.size(); sample-- > 0;) {
    const Point point = point_of(sample_pattern(key_.samples.count)[sample]);
    const Bool covered = invocation_.covered[sample];
    offset = {select(covered, point.x, offset.x), select(covered, point.y, offset.y)};
    whole &= covered;
  }
  return {select(whole, F32(0.0F), offset.x), select(whole, F32(0.0F), offset.y)};
}

Point FragmentIo::position(Location location) {
  const Point centre = invocation_.place.pixels(b);
  if (!key_.per_sample && (location != Location::centroid || !key_.samples.apart)) return centre;
  const Point offset = key_.per_sample ? sample_offset() : centroid_offset();
  return {centre.x + offset.x, centre.y + offset.y};
}

Point FragmentIo::position(const InterpolationPoint& point) {
  if (point.op == tgsi::Op::at_centroid) return position(Location::centroid);
  Point offset{point.x, point.y};
  if (point.op == tgsi::Op::at_sample) {
    offset = {};
    for (int32_t sample = 0; const SampleOffset place : sample_pattern(key_.samples.places())) {
      const Bool is_meant = point.sample == sample++;
      offset = {select(is_meant, point_of(place).x, offset.x), select(is_meant, point_of(place).y, offset.y)};
    }
  }
  const Point centre = invocation_.place.pixels(b);
  return {centre.x + offset.x, centre.y + offset.y};
}

FragmentIo::Weights FragmentIo::weights_at(Interpolation interpolation, const Point& point) {
  if (interpolation == Interpolation::linear) return {plane(setup_linear).at(point), plane(setup_linear + 3).at(point)};
  const F32 w = 1.0F / inverse_w(point);
  return {plane(setup_perspective).at(point) * w, plane(setup_perspective + 3).at(point) * w};
}

F32 FragmentIo::vertex_value(unsigned corner, U32 row) {
  const U32 vertex = word<U32>(setup_vertex + corner);
  return b.load_invariant<F32>((varyings_ + (corner == 0 ? vertex & ~back_facing_bit : vertex)).at(row, row_bytes));
}

F32 FragmentIo::weighted(U32 row, const Weights& weights) {
  const F32 first = vertex_value(0, row);
  return fma(weights[0], vertex_value(1, row) - first, fma(weights[1], vertex_value(2, row) - first, first));
}

F32 FragmentIo::varying(U32 row, Interpolation interpolation, Location location) {
  if (interpolation == Interpolation::flat) return vertex_value(0, row);
  if (interpolation == Interpolation::linear) return weighted(row, weights_at(interpolation, position(location)));
  return weighted(row, perspective_weights_[static_cast<size_t>(location)]);
}

U32 FragmentIo::row_of(unsigned index, unsigned component) {
  const Row front = rows_.front[index][component];
  const Row back = rows_.back[index][component];
  return front == back ? U32(front) : select(front_facing(), U32(front), U32(back));
}

F32 FragmentIo::input(unsigned index, unsigned component, unsigned /*vertex*/) {
  if (rows_.front[index][component] == no_row) return 0.0F;
  if (invocation_.traits.is_constant(index, component)) return vertex_value(0, row_of(index, component));
  const tgsi::Varying& input = shader_.source().inputs[index];
  return varying(row_of(index, component), interpolation_of(input, key_.flat_shade), input.location);
}

F32 FragmentIo::interpolate(unsigned index, unsigned component, const InterpolationPoint& point) {
  const Interpolation interpolation = interpolation_of(shader_.source().inputs[index], key_.flat_shade);
  if (interpolation == Interpolation::flat || rows_.front[index][component] == no_row)
    return input(index, component, 0);
  return weighted(row_of(index, component), weights_at(interpolation, position(point)));
}

/// The test pays only where colours add up: a pass for one light shades much that the light does not reach.
Bool FragmentIo::input_is_zero(unsigned index, unsigned component) {
  const pipe::TargetBlend& blend = key_.colors[0].blend;
  if (!blend.enabled || blend.rgb.target != pipe::BlendFactor::one || rows_.front[index][component] == no_row)
    return false;
  const bool flat = interpolation_of(shader_.source().inputs[index], key_.flat_shade) == Interpolation::flat;
  U32 bits = 0;
  for (unsigned corner = 0; corner < (flat ? 1 : 3); ++corner)
    bits |= as<U32>(vertex_value(corner, row_of(index, component)));
  return bits == 0;
}

RegisterValue FragmentIo::framebuffer(unsigned draw_buffer) {
  const pipe::Format format = key_.colors[draw_buffer].fetched;
  if (format == pipe::Format::none) return {};
  return emit_color_read(b, format,
                         invocation_.place.texels(b, invocation_.call, draw_buffer, format::describe(format).bytes,
                                                  invocation_.first_sample));
}

F32 FragmentIo::depth(unsigned sample) {
  const LinearPlane centre = plane(setup_depth).from(invocation_.place.pixels(b));
  if (!key_.samples.apart) return clamp_depth(b, invocation_.call, centre.value);
  return clamp_depth(
      b, invocation_.call,
      centre.at(key_.per_sample ? sample_offset() : point_of(sample_pattern(key_.samples.count)[sample])));
}

F32 FragmentIo::frag_coord(unsigned component) {
  if (component == 3) return inverse_w(position(Location::center));
  if (component == 2)
    return key_.per_sample ? depth(0)
                           : clamp_depth(b, invocation_.call, plane(setup_depth).at(invocation_.place.pixels(b)));

  const tgsi::Properties& properties = shader_.source().properties;
  const bool is_x = component == 0;
  const I32 stamp = field<I32>(invocation_.call, is_x ? offsetof(TileCall, x) : offsetof(TileCall, y)) +
                    I32(is_x ? invocation_.place.tile_x : invocation_.place.tile_y);
  F32 value = to_f32(stamp) + b.per_lane<F32>([&](unsigned lane) {
    return static_cast<float>(is_x ? lane_x(lane) : lane_y(lane)) + 0.5F;
  });
  if (key_.per_sample) value += is_x ? sample_offset().x : sample_offset().y;
  if (!is_x && properties.origin_upper_left)
    value = field<F32>(values_, offsetof(FragmentValues, framebuffer_height)) - value;
  return properties.pixel_center_integer ? value - 0.5F : value;
}

F32 FragmentIo::system_value(SystemValue value, unsigned component) {
  switch (value) {
    case SystemValue::frag_coord: return frag_coord(component);
    case SystemValue::primitive_id: return word<F32>(setup_id);
    case SystemValue::layer: return varying(rows_.layer, Interpolation::flat);
    case SystemValue::viewport_index: return varying(rows_.viewport, Interpolation::flat);
    case SystemValue::sample_count: return as<F32>(U32(key_.samples.count));
    case SystemValue::sample_id: return as<F32>(invocation_.first_sample);
    case SystemValue::sample_position: return (component == 0 ? sample_offset().x : sample_offset().y) + 0.5F;
    case SystemValue::point_coord:
      if (component >= 2) return component == 2 ? 0.0F : 1.0F;
      return varying(rows_.point_coord + component, Interpolation::linear);
    case SystemValue::sample_mask: {
      if (!key_.samples.apart || key_.per_sample) return as<F32>(U32(1) << invocation_.first_sample);
      U32 mask = 0;
      for (unsigned sample = 0; sample < key_.samples.count; ++sample)
        mask |= select(invocation_.covered[sample], U32(1U << sample), U32(0));
      return as<F32>(mask);
    }
    default: return 0.0F;
  }
}

/// The rows hold the radius and the half length less one: see CoverageRow.
F32 FragmentIo::smooth_coverage() {
  const auto value = [&](CoverageRow row) { return varying(rows_.coverage + row, Interpolation::linear); };
  const F32 distance = sqrt(fma(value(coverage_u), value(coverage_u), value(coverage_v) * value(coverage_v)));
  return clamp(1.0F + value(coverage_radius) - distance, 0.0F, 1.0F) *
         clamp(1.0F + value(coverage_half_length) - abs(value(coverage_along)), 0.0F, 1.0F);
}

}  // namespace lp::driver
