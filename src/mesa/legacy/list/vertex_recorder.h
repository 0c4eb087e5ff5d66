#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mesa/legacy/list/list.h"

namespace lp::gl {

/// Turns glBegin, glEnd and attributes into steps. Whole primitives become meshes, as few as possible.
class VertexRecorder {
 public:
  VertexRecorder(Context& ctx, std::vector<Step>& steps) : ctx_(ctx), steps_(steps) {}

  void begin(GLenum mode);
  void attribute(unsigned slot, const pipe::Bits4& value);
  void end();
  /// The mode of the last glBegin, if this list has not ended it.
  std::optional<GLenum> open_mode() const { return mode_; }

  /// Writes out all that it holds, so that a step of another kind can follow.
  void flush();

 private:
  /// The slots that all vertices of the held primitive have values for. Zero if some vertices have a value for a slot
  /// in which earlier ones need the value that is current when the list runs.
  uint32_t held_slots() const;
  void add_held_primitive(uint32_t slots);
  void set_value(const step::Attribute& attribute);
  void write_value(unsigned slot, const pipe::Bits4& value);
  void write_mesh();

  Context& ctx_;
  std::vector<Step>& steps_;

  std::optional<GLenum> mode_;
  bool is_holding_ = false;            ///< Nothing of the open primitive has been written.
  std::vector<step::Attribute> held_;  ///< Since its glBegin.
  std::optional<MeshBuilder> mesh_;

  // The attributes since the last flush: as the list has set them, and as the steps so far leave them.
  uint32_t known_ = 0;
  AttributeValues values_{};
  uint32_t written_ = 0;
  AttributeValues written_values_{};
};

}  // namespace lp::gl
