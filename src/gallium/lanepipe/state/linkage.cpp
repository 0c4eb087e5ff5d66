#include "gallium/lanepipe/state/linkage.h"

#include "util/bits.h"

namespace lp::driver {
namespace {

using tgsi::Interpolation;
using tgsi::Semantic;
using Kind = RowSource::Kind;

bool is_color(Semantic semantic) { return semantic == Semantic::color || semantic == Semantic::back_color; }

RowSource source_of(const Shader& shader, Semantic semantic, unsigned index, unsigned component, bool clamp_color) {
  const std::optional<unsigned> output = shader.output(semantic, index);
  if (!output) {
    if (semantic == Semantic::back_color) return source_of(shader, Semantic::color, index, component, clamp_color);
    const bool is_one = component == 3 && (semantic == Semantic::color || semantic == Semantic::texcoord);
    return {is_one ? Kind::one : Kind::zero};
  }
  return {clamp_color && is_color(semantic) ? Kind::clamped_output : Kind::output, static_cast<uint8_t>(*output),
          static_cast<uint8_t>(component)};
}

Row append(std::vector<RowSource>& rows, const RowSource& source) {
  rows.push_back(source);
  return static_cast<Row>(rows.size() - 1);
}

void link_geometry_inputs(Linkage& linkage, const Shader& vertex, const Shader& geometry) {
  const std::vector<tgsi::Varying>& inputs = geometry.source().inputs;
  linkage.geometry_inputs.assign(inputs.size(), no_rows);
  for (size_t input = 0; input < inputs.size(); ++input) {
    for (const unsigned component : SetBits(geometry.info().inputs_read[input])) {
      linkage.geometry_inputs[input][component] = append(
          linkage.geometry_rows, source_of(vertex, inputs[input].semantic, inputs[input].index, component, false));
    }
  }
}

void link_varyings(Linkage& linkage, const LinkageKey& key, const Shader& last, const Shader& fragment) {
  linkage.varyings = VaryingRows(fragment, key.two_sided, key.smooth);
  // The rows that no input claims are filled in for points and lines, on the screen.
  linkage.rows.resize(Linkage::first_varying + linkage.varyings.count, {.interpolation = Interpolation::linear});
  const std::vector<tgsi::Varying>& inputs = fragment.source().inputs;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const tgsi::Varying& input = inputs[index];
    for (const unsigned component : SetBits(fragment.info().inputs_read[index])) {
      const auto link = [&](Row varying, Semantic semantic) {
        RowSource& row = linkage.rows[Linkage::first_varying + varying];
        row = source_of(last, semantic, input.index, component, key.clamp_color);
        row.interpolation = interpolation_of(input, key.flat_shade);
      };
      link(linkage.varyings.back[index][component], Semantic::back_color);
      link(linkage.varyings.front[index][component], input.semantic);
    }
    if (input.semantic == Semantic::texcoord && input.index < linkage.texcoords.size()) {
      linkage.texcoords[input.index] = linkage.varyings.front[index];
    }
  }
}

void link_distances(Linkage& linkage, const LinkageKey& key, const Shader& last) {
  linkage.first_distance = static_cast<Row>(linkage.rows.size());
  const unsigned declared = last.source().properties.clip_distances;
  std::optional<unsigned> point = last.output(Semantic::clip_vertex);
  if (!point) point = last.output(Semantic::position);
  for (const unsigned plane : SetBits(key.clip_enable)) {
    if (plane < declared) {
      append(linkage.rows, source_of(last, Semantic::clip_distance, plane / 4, plane % 4, false));
    } else if (declared == 0 && point) {
      append(linkage.rows, {Kind::plane_distance, static_cast<uint8_t>(*point), static_cast<uint8_t>(plane)});
    }
  }
  linkage.distance_count = static_cast<uint32_t>(linkage.rows.size() - linkage.first_distance);
}

void link_every_output(Linkage& linkage, const LinkageKey& key, const Shader& last) {
  for (const tgsi::Varying& output : last.source().outputs) {
    RegisterRows& rows = linkage.outputs.emplace_back();
    for (unsigned component = 0; component < 4; ++component) {
      RowSource source = source_of(last, output.semantic, output.index, component, key.clamp_color);
      if (key.flat_shade && is_color(output.semantic)) source.interpolation = Interpolation::flat;
      rows[component] = append(linkage.rows, source);
    }
  }
}

}  // namespace

VaryingRows::VaryingRows(const Shader& fragment, bool two_sided, bool smooth) {
  const auto take = [&](unsigned rows) { return std::exchange(count, static_cast<Row>(count + rows)); };
  const std::vector<tgsi::Varying>& inputs = fragment.source().inputs;
  front.assign(inputs.size(), no_rows);
  back = front;
  for (size_t input = 0; input < inputs.size(); ++input) {
    const bool has_back = two_sided && inputs[input].semantic == Semantic::color;
    for (const unsigned component : SetBits(fragment.info().inputs_read[input])) {
      front[input][component] = take(1);
      back[input][component] = has_back ? take(1) : front[input][component];
    }
  }
  if (fragment.info().system_values.has(tgsi::SystemValue::point_coord)) point_coord = take(2);
  if (smooth) coverage = take(coverage_rows);
}

Interpolation interpolation_of(const tgsi::Varying& input, bool flat_shade) {
  if (input.interpolation != Interpolation::color) return input.interpolation;
  return flat_shade ? Interpolation::flat : Interpolation::perspective;
}

Linkage::Linkage(const LinkageKey& key, const Shader& vertex, const Shader* geometry, const Shader* fragment) {
  const Shader& last = geometry ? *geometry : vertex;
  texcoords.fill(no_rows);
  if (geometry) link_geometry_inputs(*this, vertex, *geometry);
  for (unsigned component = 0; component < 4; ++component) {
    append(rows, source_of(last, Semantic::position, 0, component, false));
  }
  if (fragment) link_varyings(*this, key, last, *fragment);

  const auto if_written = [&](Semantic semantic) {
    return last.output(semantic) ? append(rows, source_of(last, semantic, 0, 0, false)) : no_row;
  };
  if (key.point_size) point_size = if_written(Semantic::point_size);
  if (key.edge_flags) edge_flag = if_written(Semantic::edge_flag);
  layer = if_written(Semantic::layer);
  primitive_id = if_written(Semantic::primitive_id);
  link_distances(*this, key, last);
  if (key.every_output) link_every_output(*this, key, last);
}

}  // namespace lp::driver
