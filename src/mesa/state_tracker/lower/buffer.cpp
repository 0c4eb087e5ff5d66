// Places in constant buffers, storage buffers and shared memory.

#include "mesa/state_tracker/lower/place.h"

namespace lp::gl::lower {

using tgsi::ComponentMask;
using tgsi::Op;
using tgsi::Src;

namespace {

constexpr uint32_t word_bytes = 4;

/// Visits the runs of an operand's words that are adjacent in memory, with the bytes from the place to each.
void for_each_run(const Place& place, const SlotShape& shape,
                  FunctionRef<void(unsigned word, unsigned count, uint32_t byte)> visit) {
  if (!place.is_strided()) return visit(0, shape.words, word_bytes * shape.first_word);
  const unsigned width = scalar_words(shape.type);
  for (unsigned word = 0; word < shape.words; word += width) {
    visit(word, width, (shape.first_word + word) / width * place.layout->stride);
  }
}

}  // namespace

Src Places::on_memory(const Place& place, FunctionRef<Src(const Src& resource)> act) {
  if (place.kind == Place::Kind::shared_memory) return act(tgsi::Builder::shared_memory());
  return choose(place.where, [&](uint32_t slot) { return act(b_.storage_buffer(slot)); });
}

Src Places::access(Op op, const Place& place, const Src& value, const Src& expected) {
  const Src address = op == Op::resq ? Src{} : sum(place.offset);
  return on_memory(place, [&](const Src& resource) {
    const tgsi::Dst result = b_.temp().masked(tgsi::mask_x);
    b_.emit(op, result, {resource, address, {}, value, expected});
    return result.src().x();
  });
}

Src Places::load_words(const Place& place, uint32_t byte) {
  const Src address = sum(place.offset, byte);
  if (place.kind == Place::Kind::constant_buffer) return b_.op(Op::ldc, sum(place.where), address);
  return on_memory(place, [&](const Src& resource) { return b_.op(Op::load, resource, address); });
}

Src Places::load_from_memory(const Place& place, const SlotShape& shape) {
  Src words;
  for_each_run(place, shape, [&](unsigned word, unsigned count, uint32_t byte) {
    const Src run = shifted(load_words(place, byte), 0, word);
    words = word == 0 ? run : b_.merge(words, run, mask_of(count) << word);
  });
  return shape.type->is_boolean() ? b_.op(Op::usne, words, b_.imm_int(0)) : words;
}

void Places::store_in_memory(const Place& place, const SlotShape& shape, Src value, ComponentMask words) {
  if (shape.type->is_boolean()) value = b_.op(Op::bit_and, value, b_.imm_int(1));
  value = b_.plain(value);
  for_each_run(place, shape, [&](unsigned word, unsigned count, uint32_t byte) {
    const auto mask = ComponentMask(words >> word & mask_of(count));
    if (mask == 0) return;
    const Src address = sum(place.offset, byte);
    on_memory(place, [&](const Src& resource) {
      b_.emit(Op::store, {.mask = mask}, {resource, address, {}, shifted(value, word, 0)});
      return Src{};
    });
  });
}

}  // namespace lp::gl::lower
