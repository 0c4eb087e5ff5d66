#include "gallium/lanepipe/state/linkage.h"

#include <algorithm>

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

Handover hand_over(const Shader& writer, const Shader& reader) {
  const std::vector<tgsi::Varying>& inputs = reader.source().inputs;
  Handover handover{.inputs = RowTable(inputs.size())};
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (tgsi::is_per_patch(inputs[input].semantic)) continue;
    for (const unsigned component : SetBits(reader.info().inputs_read[input])) {
      const RowSource source = source_of(writer, inputs[input].semantic, inputs[input].index, component, false);
      handover.inputs[input][component] = append(handover.rows, source) * int32_t{row_bytes};
    }
  }
  return handover;
}

/// Has rows for what the evaluation shader reads, and for what a control shader may read back.
PatchLayout lay_out_patches(unsigned input_vertices, const Shader* control, const Shader& evaluation) {
  constexpr int32_t absent = PatchLayout::absent;
  PatchLayout layout{.input_vertices = input_vertices,
                     .vertices = control ? control->source().properties.patch_vertices : input_vertices,
                     .has_control = control != nullptr};
  const auto offset = [](unsigned row) { return static_cast<int32_t>(row * row_bytes); };
  const auto place = [&](const tgsi::Varying& varying, tgsi::ComponentMask wanted, std::array<int32_t, 4> offsets) {
    for (unsigned component = 0; component < 4; ++component) {
      if (varying.semantic == Semantic::tess_outer) {
        offsets[component] = offset(PatchLayout::outer_levels + component);
      } else if (varying.semantic == Semantic::tess_inner && component < 2) {
        offsets[component] = offset(PatchLayout::inner_levels + component);
      } else if ((wanted >> component & 1) != 0 && offsets[component] == absent) {
        offsets[component] = offset(layout.row_count);
        layout.row_count += tgsi::is_per_patch(varying.semantic) ? 1 : layout.vertices;
      }
    }
    return offsets;
  };
  constexpr std::array nowhere{absent, absent, absent, absent};
  const std::vector<tgsi::Varying>& inputs = evaluation.source().inputs;
  for (size_t input = 0; input < inputs.size(); ++input) {
    layout.evaluation_inputs.push_back(place(inputs[input], evaluation.info().inputs_read[input], nowhere));
  }
  for (size_t output = 0; control && output < control->source().outputs.size(); ++output) {
    const tgsi::Varying& varying = control->source().outputs[output];
    const auto reader = std::ranges::find_if(inputs, [&](const tgsi::Varying& input) {
      return input.semantic == varying.semantic && input.index == varying.index;
    });
    layout.control_outputs.push_back(
        place(varying, control->info().reads_outputs ? control->info().outputs_written[output] : 0,
              reader == inputs.end() ? nowhere : layout.evaluation_inputs[reader - inputs.begin()]));
  }
  return layout;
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
  const auto link_flat = [&](Row varying, Semantic semantic) {
    if (varying == no_row) return;
    RowSource& row = linkage.rows[Linkage::first_varying + varying] = source_of(last, semantic, 0, 0, false);
    row.interpolation = Interpolation::flat;
  };
  link_flat(linkage.varyings.layer, Semantic::layer);
  link_flat(linkage.varyings.viewport, Semantic::viewport_index);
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
  linkage.clip_distances = static_cast<uint32_t>(linkage.rows.size() - linkage.first_distance);
  linkage.cull_distances = std::min<unsigned>(last.source().properties.cull_distances, pipe::max_clip_planes);
  for (unsigned plane = 0; plane < linkage.cull_distances; ++plane) {
    append(linkage.rows, source_of(last, Semantic::cull_distance, plane / 4, plane % 4, false));
  }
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
  if (fragment.info().system_values.has(tgsi::SystemValue::layer)) layer = take(1);
  if (fragment.info().system_values.has(tgsi::SystemValue::viewport_index)) viewport = take(1);
  if (smooth) coverage = take(coverage_rows);
}

Interpolation interpolation_of(const tgsi::Varying& input, bool flat_shade) {
  if (input.interpolation != Interpolation::color) return input.interpolation;
  return flat_shade ? Interpolation::flat : Interpolation::perspective;
}

Linkage::Linkage(const LinkageKey& key, const LinkedShaders& shaders) : has_geometry(shaders.geometry != nullptr) {
  const auto [vertex, control, evaluation, geometry, fragment] = shaders;
  const Shader& last = shaders.last();
  texcoords.fill(no_rows);
  if (evaluation) {
    to_patches = hand_over(*vertex, control ? *control : *evaluation);
    patch = lay_out_patches(key.patch_vertices, control, *evaluation);
  }
  if (geometry) to_geometry = hand_over(evaluation ? *evaluation : *vertex, *geometry);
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
  viewport = if_written(Semantic::viewport_index);
  primitive_id = if_written(Semantic::primitive_id);
  link_distances(*this, key, last);
  if (key.every_output) link_every_output(*this, key, last);
}

}  // namespace lp::driver
