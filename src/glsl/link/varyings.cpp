// Chooses the varyings that cross between two stages, and packs them into registers.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "glsl/link/feedback.h"

namespace lp::glsl {
namespace {

struct Varying {
  Variable* output = nullptr;  ///< Null at the open end of a partial program.
  Variable* input = nullptr;   ///< Likewise, or if only transform feedback wants it.
  unsigned interpolation = 0;  ///< Varyings share a register only if they agree in this.
  const Type* type = output->type;

  uint32_t components() const { return type->components; }
};

/// The members of a block match whether or not either side gives it an instance name.
std::string matching_name(const Variable& variable) {
  return variable.block ? fmt::format("{}.{}", variable.block->name, variable.name) : std::string(variable.name);
}

bool is_user_varying(const Variable& variable, Mode mode) {
  return variable.mode == mode && variable.builtin == Builtin::none;
}

unsigned interpolation_class(const Variable& input) {
  const Qualifiers& qualifiers = input.qualifiers;
  if (qualifiers.interpolation == Interpolation::flat) return 0;
  return 1 + 2 * static_cast<unsigned>(qualifiers.sampling) +
         (qualifiers.interpolation == Interpolation::noperspective);
}

std::vector<Varying> live_varyings(const Shader& producer, const Shader* consumer, std::span<Variable* const> recorded,
                                   bool keeps_all) {
  std::unordered_map<std::string, Variable*> inputs;
  if (consumer) {
    for (Variable* input : consumer->globals) {
      if (is_user_varying(*input, Mode::shader_in) && input->read) inputs[matching_name(*input)] = input;
    }
  }
  const std::unordered_set<const Variable*> is_recorded(recorded.begin(), recorded.end());
  std::vector<Varying> varyings;
  for (Variable* output : producer.globals) {
    if (!is_user_varying(*output, Mode::shader_out)) continue;
    if (const auto found = inputs.find(matching_name(*output)); found != inputs.end()) {
      const bool is_interpolated = consumer->stage == Stage::fragment;
      varyings.push_back({output, found->second, is_interpolated ? interpolation_class(*found->second) : 0});
    } else if (keeps_all || is_recorded.contains(output)) {
      varyings.push_back({output});
    }
  }
  return varyings;
}

std::vector<Varying> open_inputs(const Shader& consumer) {
  std::vector<Varying> varyings;
  for (Variable* input : consumer.globals) {
    if (!is_user_varying(*input, Mode::shader_in) || !input->read) continue;
    const unsigned interpolation = consumer.stage == Stage::fragment ? interpolation_class(*input) : 0;
    varyings.push_back({nullptr, input, interpolation, vertex_type(consumer.stage, *input)});
  }
  return varyings;
}

uint64_t texture_coordinate_components(const Shader& producer) {
  for (const Variable* output : producer.globals) {
    if (output->builtin == Builtin::tex_coord && output->mode == Mode::shader_out && output->written) {
      return output->type->components;
    }
  }
  return 0;
}

void check_limits(Linker& linker, const Shader* producer, const Shader* consumer, std::span<const Varying> varyings) {
  const Limits& limits = linker.support.limits;
  uint64_t components = producer ? texture_coordinate_components(*producer) : 0;
  for (const Varying& varying : varyings) components += varying.components();

  const bool from_geometry = producer && producer->stage == Stage::geometry;
  int32_t limit = std::min(limits.max_varying_components,
                           from_geometry ? limits.max_geometry_output_components : limits.max_vertex_output_components);
  if (consumer) {
    const bool to_geometry = consumer->stage == Stage::geometry;
    limit = std::min(limit, to_geometry ? limits.max_geometry_input_components : limits.max_fragment_input_components);
  }
  if (components > static_cast<uint64_t>(limit)) {
    linker.error("the {} shader has {} components of varyings, but the limit is {}",
                 stage_name((producer ? producer : consumer)->stage), components, limit);
  }
}

/// Lays varyings end to end. Those that fill whole registers come first, so that few of the others straddle two.
void pack(std::vector<Varying>& varyings) {
  constexpr unsigned rank_by_remainder[] = {0, 2, 1, 3};
  std::ranges::stable_sort(varyings, {}, [&](const Varying& varying) {
    return varying.interpolation * 4 + rank_by_remainder[varying.components() % 4];
  });
  uint32_t next = 0;
  for (size_t i = 0; i < varyings.size(); ++i) {
    if (i > 0 && varyings[i].interpolation != varyings[i - 1].interpolation) next = align_up(next, 4);
    for (Variable* side : {varyings[i].output, varyings[i].input}) {
      if (!side) continue;
      side->slot = static_cast<int32_t>(next / 4);
      side->component = next % 4;
    }
    next += varyings[i].components();
  }
}

void demote_unplaced(Shader* shader, Mode mode) {
  if (!shader) return;
  for (Variable* variable : shader->globals) {
    if (!is_user_varying(*variable, mode) || variable->slot >= 0) continue;
    variable->mode = Mode::global;
    variable->block = nullptr;
    variable->block_member = -1;
  }
}

}  // namespace

void assign_varyings(Linker& linker, Shader* producer, Shader* consumer) {
  const bool feeds_rasterizer = !consumer || consumer->stage == Stage::fragment;
  const std::vector<Variable*> recorded =
      feeds_rasterizer ? resolve_feedback(linker, producer) : std::vector<Variable*>();
  const bool partial = linker.bindings.partial;
  if (producer || partial) {
    std::vector<Varying> varyings =
        producer ? live_varyings(*producer, consumer, recorded, partial && !consumer) : open_inputs(*consumer);
    check_limits(linker, producer, consumer, varyings);
    if (linker.failed) return;
    pack(varyings);
  }
  for (size_t i = 0; i < recorded.size(); ++i) {
    Variable& output = *recorded[i];
    output.written = true;  // It must exist to be recorded, even if it stays zero.
    if (output.slot >= 0)
      linker.program.feedback_runs[i].first_word += static_cast<uint32_t>(output.slot) * 4 + output.component;
  }
  demote_unplaced(producer, Mode::shader_out);
  demote_unplaced(consumer, Mode::shader_in);
}

}  // namespace lp::glsl
