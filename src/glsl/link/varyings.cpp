// Chooses the varyings that cross between two stages, and packs them into registers.

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <unordered_set>

#include "glsl/link/declarations.h"
#include "glsl/link/feedback.h"

namespace lp::glsl {
namespace {

/// One that has no location.
struct Varying {
  Variable* output = nullptr;  ///< Null at the open end of a partial program.
  Variable* input = nullptr;   ///< Likewise, or if only its own stage or transform feedback wants it.
  unsigned group = 0;          ///< Varyings share a register only within one.
  uint32_t words = 0;
};

/// The same for varyings that are interpolated alike.
unsigned interpolation_group(const Variable& variable) {
  const Qualifiers& qualifiers = variable.qualifiers;
  if (qualifiers.interpolation == Interpolation::flat) return 0;
  return 1 + 2 * static_cast<unsigned>(qualifiers.sampling) +
         (qualifiers.interpolation == Interpolation::noperspective);
}

bool has_location(const Variable& variable) { return variable.qualifiers.location >= 0; }

/// A bit for each.
uint64_t locations_of(Stage stage, const Variable& variable) {
  if (!has_location(variable)) return 0;
  return ((uint64_t{1} << register_count(vertex_type(stage, variable))) - 1) << variable.qualifiers.location;
}

uint64_t texture_coordinate_words(const Shader& producer) {
  for (const Variable* output : producer.globals) {
    if (output->builtin == Builtin::tex_coord && output->mode == Mode::shader_out && output->written) {
      return vertex_type(producer.stage, *output)->components;
    }
  }
  return 0;
}

/// The varyings of each vertex, or those of each patch.
class Crossing {
 public:
  Crossing(Linker& linker, Shader* producer, Shader* consumer, bool per_patch)
      : linker_(linker),
        producer_(producer),
        consumer_(consumer),
        per_patch_(per_patch),
        is_open_(linker.bindings.partial && (!producer || !consumer)),
        limit_(find_limit()),
        outputs_(collect(producer, Mode::shader_out)),
        inputs_(collect(consumer, Mode::shader_in)) {}

  void run(const std::unordered_set<const Variable*>& recorded) {
    if (linker_.failed || (!producer_ && !is_open_)) return;
    choose(recorded);
    uint64_t words = 4 * static_cast<uint64_t>(std::popcount(locations_));
    if (producer_ && !per_patch_) words += texture_coordinate_words(*producer_);
    uint64_t padded = words;
    for (const Varying& varying : varyings_) {
      words += varying.words;
      padded += align_up<uint64_t>(varying.words, 4);
    }
    if (words > static_cast<uint64_t>(limit_)) {
      return linker_.error("the {} shader has {} components of varyings, but the limit is {}",
                           stage_name((producer_ ? producer_ : consumer_)->stage), words, limit_);
    }
    if (is_open_) return place_by_name(padded <= static_cast<uint64_t>(limit_));
    pack(static_cast<uint32_t>(std::bit_width(locations_)));
  }

 private:
  int32_t find_limit() const {
    const Limits& limits = linker_.support.limits;
    if (per_patch_) return limits.max_tess_patch_components;
    int32_t limit = limits.max_varying_components;
    if (producer_) limit = std::min(limit, limits_of(limits, producer_->stage).output_components);
    if (consumer_) limit = std::min(limit, limits_of(limits, consumer_->stage).input_components);
    return limit;
  }

  std::vector<Variable*> collect(const Shader* shader, Mode mode) {
    if (!shader) return {};
    std::vector<Variable*> all;
    std::vector<const Variable*> located;
    for (Variable* variable : shader->globals) {
      if (!is_user_variable(*variable, mode) || variable->qualifiers.patch != per_patch_) continue;
      all.push_back(variable);
      if (has_location(*variable)) located.push_back(variable);
    }
    check_locations(linker_, shader->stage, located, limit_ / 4);
    return all;
  }

  void keep(Variable* output, Variable* input) {
    Variable& either = input ? *input : *output;
    const Stage stage = (input ? consumer_ : producer_)->stage;
    if (has_location(either)) {
      either.slot = either.qualifiers.location;
      either.component = static_cast<uint8_t>(component_of(either.qualifiers));
      locations_ |= locations_of(stage, either);
      return;
    }
    const bool may_be_interpolated = is_open_ || (input && stage == Stage::fragment);
    varyings_.push_back(
        {output, input, may_be_interpolated ? interpolation_group(either) : 0, word_count(vertex_type(stage, either))});
  }

  void choose(const std::unordered_set<const Variable*>& recorded) {
    std::unordered_map<std::string, Variable*> by_name;
    for (Variable* input : inputs_) {
      if (is_open_ || (input->read && has_location(*input))) {
        keep(nullptr, input);
      } else if (input->read && !linker_.from_spirv) {
        by_name[matching_name(*input)] = input;
      }
    }
    const uint64_t locations_read = locations_;
    for (Variable* output : outputs_) {
      const auto found = by_name.find(matching_name(*output));
      Variable* input = found == by_name.end() ? nullptr : found->second;
      if (input && has_location(*output)) {
        input->qualifiers.location = output->qualifiers.location;
        input->qualifiers.component = output->qualifiers.component;
        keep(nullptr, input);
        keep(output, nullptr);
      } else if (input || is_open_ || recorded.contains(output) ||
                 (locations_of(producer_->stage, *output) & locations_read) != 0 ||
                 (producer_->stage == Stage::tess_control && output->read)) {
        keep(output, input);
      }
    }
  }

  /// Programs that declare the same varyings come to the same places, whatever else they declare with locations. With
  /// registers of their own, the varyings need not even be interpolated alike.
  void place_by_name(bool has_room) {
    std::ranges::sort(varyings_, {},
                      [](const Varying& each) { return matching_name(*(each.input ? each.input : each.output)); });
    for (unsigned i = 0; has_room && i < varyings_.size(); ++i) varyings_[i].group = i;
    pack(Limits{}.max_varying_components / 4);
  }

  /// Lays varyings end to end. Those that fill whole registers come first, so that few of the others straddle two.
  void pack(uint32_t first_register) {
    constexpr unsigned rank_by_remainder[] = {0, 2, 1, 3};
    std::ranges::stable_sort(varyings_, {}, [&](const Varying& varying) {
      return varying.group * 4 + rank_by_remainder[varying.words % 4];
    });
    uint32_t next = 4 * first_register;
    for (size_t i = 0; i < varyings_.size(); ++i) {
      if (i > 0 && varyings_[i].group != varyings_[i - 1].group) next = align_up(next, 4);
      for (Variable* side : {varyings_[i].output, varyings_[i].input}) {
        if (!side) continue;
        side->slot = static_cast<int32_t>(next / 4);
        side->component = next % 4;
      }
      next += varyings_[i].words;
    }
  }

  Linker& linker_;
  Shader* producer_;
  Shader* consumer_;
  bool per_patch_;
  bool is_open_;
  int32_t limit_;
  std::vector<Variable*> outputs_;
  std::vector<Variable*> inputs_;
  std::vector<Varying> varyings_;
  uint64_t locations_ = 0;  ///< A bit for each that is in use.
};

void demote_unplaced(Shader* shader, Mode mode) {
  if (!shader) return;
  for (Variable* variable : shader->globals) {
    if (is_user_variable(*variable, mode) && variable->slot < 0) variable->mode = Mode::global;
  }
}

void check_distances(Linker& linker, const Shader* shader) {
  if (!shader) return;
  int64_t distances = 0;
  for (const Variable* variable : shader->globals) {
    const bool is_distance = variable->builtin == Builtin::clip_distance || variable->builtin == Builtin::cull_distance;
    const bool is_sized_by_shader = variable->redeclared && !variable->block;
    if (is_distance && variable->mode == Mode::shader_out && (is_used(*variable) || is_sized_by_shader)) {
      distances += vertex_type(shader->stage, *variable)->length;
    }
  }
  if (const int32_t limit = linker.support.limits.max_combined_clip_and_cull_distances; distances > limit) {
    linker.error("the {} shader has {} clip and cull distances, but the limit is {}", stage_name(shader->stage),
                 distances, limit);
  }
}

/// OpenGL 4.6, 11.2.1.2 and 11.3.4.5. Programs rely on other drivers not checking it.
void check_total_outputs(Linker& linker, const Shader& producer) {
  const bool is_geometry = producer.stage == Stage::geometry;
  if (!linker.support.strict || linker.support.from_binary || (!is_geometry && producer.stage != Stage::tess_control))
    return;
  const int64_t vertices = is_geometry ? producer.layout.max_vertices : producer.layout.patch_vertices;
  int64_t words = 0;
  for (const Variable* output : producer.globals) {
    const bool is_level = output->builtin != Builtin::none && output->qualifiers.patch;
    if (output->mode != Mode::shader_out || !output->written || is_level) continue;
    words += word_count(vertex_type(producer.stage, *output)) * (output->qualifiers.patch ? 1 : vertices);
  }
  const Limits& limits = linker.support.limits;
  const int32_t limit =
      is_geometry ? limits.max_geometry_total_output_components : limits.max_tess_control_total_output_components;
  if (words > limit) {
    linker.error("the {} shader writes {} components in all, but the limit is {}", stage_name(producer.stage), words,
                 limit);
  }
}

}  // namespace

void assign_varyings(Linker& linker, Shader* producer, Shader* consumer) {
  const bool feeds_rasterizer = !consumer || consumer->stage == Stage::fragment;
  const std::vector<Capture> captures = feeds_rasterizer ? resolve_feedback(linker, producer) : std::vector<Capture>();
  std::unordered_set<const Variable*> recorded;
  for (const Capture& capture : captures) {
    recorded.insert(capture.part.variable);
    capture.part.variable->written = true;  // It must exist to be recorded, even if it stays zero.
  }
  check_distances(linker, producer);
  for (const bool per_patch : {false, true}) Crossing(linker, producer, consumer, per_patch).run(recorded);
  if (linker.failed) return;
  list_feedback_runs(linker.program, captures);
  demote_unplaced(producer, Mode::shader_out);
  demote_unplaced(consumer, Mode::shader_in);
  if (producer) check_total_outputs(linker, *producer);
}

}  // namespace lp::glsl
