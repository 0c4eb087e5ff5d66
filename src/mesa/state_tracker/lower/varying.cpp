// Places in the registers of inputs and outputs.

#include <algorithm>

#include "mesa/state_tracker/lower/place.h"

namespace lp::gl::lower {

using tgsi::ComponentMask;
using tgsi::Op;
using tgsi::Register;
using tgsi::Src;

/// A piece is as many of an operand's words as lie in one register. The vector starts at `first_word`.
void Places::for_each_piece(const Place& place, uint32_t first_word, const SlotShape& shape, VisitPiece visit) {
  const Wiring& wiring = place.wiring;
  const bool is_upper = wiring.spacing == Wiring::Spacing::attributes && shape.first_word != 0;
  const uint32_t start =
      is_upper ? 4 * uint32_t(wiring.upper_attributes[first_word / 4]) : first_word + shape.first_word;
  for (unsigned word = 0; word < shape.words;) {
    const auto& [semantic, unused, interpolation, location] = wiring.varying;
    const uint32_t at = start + word;
    Register reg = wiring.file == tgsi::File::input ? b_.input(semantic, at / 4, interpolation, location).reg
                                                    : b_.output(semantic, at / 4).reg;
    reg.vertex = uint8_t(wiring.vertex.fixed);
    if (wiring.vertex.moving) reg.vertex_address = b_.address(wiring.vertex.moving);
    const unsigned count = std::min(shape.words - word, 4 - at % 4);
    visit(reg, at % 4, word, count);
    word += count;
  }
}

void Places::declare(const Place& varying) {
  for_each_slot(varying.wiring.spans_vertices ? element(varying, 0) : varying,
                [&](const Place& part, const SlotShape& shape) {
                  for_each_piece(part, part.where.fixed, shape, [](const Register&, unsigned, unsigned, unsigned) {});
                });
}

Src Places::load_varying(const Place& place, const SlotShape& shape, Op op, const Src& point) {
  // An output is copied, since it may change before the value is used.
  const bool is_direct = op == Op::mov && place.wiring.file == tgsi::File::input;
  const auto read = [&](uint32_t distance) {
    Src words;
    for_each_piece(place, place.where.fixed + distance, shape,
                   [&](const Register& reg, unsigned component, unsigned word, unsigned count) {
                     Src piece = shifted({reg}, component, word);
                     if (!is_direct) piece = b_.op(op, piece, point);
                     words = word == 0 ? piece : b_.merge(words, piece, mask_of(count) << word);
                   });
    return words;
  };
  Src chosen = read(0);
  for (const uint32_t distance : place.where.distances) {
    const Src is_named = b_.op(Op::useq, place.where.moving, b_.imm_int(distance)).x();
    chosen = b_.op(Op::ucmp, is_named, read(distance), chosen);
  }
  return chosen;
}

Src Places::interpolate(const Place& input, Op op, const Src& point) {
  if (input.kind != Place::Kind::varying || input.wiring.varying.interpolation == tgsi::Interpolation::flat) {
    return load(input)[0];
  }
  return load_varying(input, {input.type, 0, input.type->rows}, op, point);
}

void Places::store_varying(const Place& place, const SlotShape& shape, const Src& value, ComponentMask words) {
  choose(place.where, [&](uint32_t first_word) {
    for_each_piece(place, first_word, shape,
                   [&](const Register& reg, unsigned component, unsigned word, unsigned count) {
                     const auto mask = ComponentMask((words >> word & mask_of(count)) << component);
                     if (mask != 0) b_.mov({reg, mask}, shifted(value, word, component));
                   });
    return Src{};
  });
}

}  // namespace lp::gl::lower
