#include "mesa/legacy/list/vertex_recorder.h"

#include "mesa/legacy/immediate/state.h"
#include "mesa/legacy/list/recorder.h"
#include "mesa/state_tracker/tracker.h"

namespace lp::gl {

void record_attribute(Context& ctx, unsigned slot, const pipe::Bits4& value) {
  ctx.immediate.recorder->attribute(slot, value);
}

void VertexRecorder::begin(GLenum mode) {
  if (mode_ || !is_known_mode(ctx_, mode)) {
    // It is an error, which is raised when the list runs.
    flush();
    steps_.emplace_back(step::Begin{mode});
    return;
  }
  mode_ = mode;
  is_holding_ = true;
}

void VertexRecorder::attribute(unsigned slot, const pipe::Bits4& value) {
  if (is_holding_) {
    held_.push_back({slot, value});
  } else if (slot == slot_generic0) {
    flush();
    steps_.emplace_back(step::Attribute{slot, value});
  } else {
    set_value({slot, value});
  }
}

void VertexRecorder::end() {
  if (const uint32_t slots = is_holding_ ? held_slots() : 0) {
    add_held_primitive(slots);
  } else {
    flush();
    steps_.emplace_back(step::End{});
  }
  mode_.reset();
}

void VertexRecorder::flush() {
  write_mesh();
  for (const unsigned slot : SetBits(known_ & ~1U)) write_value(slot, values_[slot]);
  known_ = written_ = 0;
  if (!is_holding_) return;
  steps_.emplace_back(step::Begin{mode_.value_or(GL_NONE)});
  steps_.insert(steps_.end(), held_.begin(), held_.end());
  held_.clear();
  is_holding_ = false;
}

uint32_t VertexRecorder::held_slots() const {
  uint32_t slots = known_ | 1;
  uint32_t first_slots = 0;
  for (const step::Attribute& attribute : held_) {
    slots |= 1U << attribute.slot;
    if (attribute.slot != slot_generic0) continue;
    if (first_slots == 0) first_slots = slots;
    if (slots != first_slots) return 0;
  }
  return first_slots;
}

void VertexRecorder::add_held_primitive(uint32_t slots) {
  if (mesh_ && mesh_->slots() != slots) write_mesh();
  MeshBuilder& mesh = mesh_ ? *mesh_ : mesh_.emplace(slots);
  mesh.begin(static_cast<pipe::Topology>(mode_.value_or(GL_NONE)));
  for (const step::Attribute& attribute : held_) {
    set_value(attribute);
    if (attribute.slot == slot_generic0) mesh.add_vertex(values_);
  }
  held_.clear();
  is_holding_ = false;
}

void VertexRecorder::set_value(const step::Attribute& attribute) {
  known_ |= 1U << attribute.slot;
  values_[attribute.slot] = attribute.value;
}

void VertexRecorder::write_value(unsigned slot, const pipe::Bits4& value) {
  if (((written_ >> slot) & 1) && written_values_[slot] == value) return;
  steps_.emplace_back(step::Attribute{slot, value});
  written_ |= 1U << slot;
  written_values_[slot] = value;
}

void VertexRecorder::write_mesh() {
  if (!mesh_) return;
  for (const unsigned slot : SetBits(mesh_->constant_slots())) write_value(slot, mesh_->first_vertex()[slot]);
  steps_.emplace_back(step::Draw{mesh_->finish(ctx_)});
  mesh_.reset();
}

}  // namespace lp::gl
