#include "gallium/jit/builder.h"

#include <algorithm>
#include <array>

#include "gallium/jit/back_end.h"
#include "gallium/jit/ir/lower.h"
#include "gallium/jit/portable/interpreter.h"
#include "gallium/jit/recording.h"
#include "util/bits.h"
#include "util/log.h"
#include "util/options.h"

namespace lp::jit {
namespace {

Instr access(Op op, detail::Kind kind, Element element = Element::word, bool invariant = false) {
  return {.op = op, .type = type_of(kind), .mode = static_cast<uint8_t>(element), .invariant = invariant};
}

/// Transposes the 4x4 matrix that the rows hold in each quad of lanes.
std::array<U32, 4> transpose(Recording& recording, const std::array<U32, 4>& rows) {
  const auto interleave = [&](U32 a, U32 b, uint8_t mode) {
    return U32(recording.add({.op = Op::interleave, .mode = mode}, {a.value(), b.value()}));
  };
  std::array<U32, 4> columns;
  for (const uint8_t half : {uint8_t{0}, interleave_upper}) {
    const U32 top = interleave(rows[0], rows[1], half);
    const U32 bottom = interleave(rows[2], rows[3], half);
    columns[2 * half] = interleave(top, bottom, interleave_pairs);
    columns[2 * half + 1] = interleave(top, bottom, interleave_pairs | interleave_upper);
  }
  return columns;
}

}  // namespace

Builder::Builder(std::string_view name, Target target)
    : target_(target), recording_(std::make_unique<Recording>(*this, name, target)) {}

Builder::~Builder() = default;

std::unique_ptr<Routine> Builder::finish(U32 result) {
  if (!recording_->is_at_top()) fail(recording_->function(), "a branch or loop is still open");
  recording_->add({.op = Op::finish}, {result.value()});
  Function function = lower(recording_->function(), recording_->variable_count(), !debug(Debug::no_opt));
  if (debug(Debug::lanes)) log(print(function));
  if (const std::string fault = validate(function); !fault.empty()) fail(function, fault);
  std::unique_ptr<Routine> native = target_.isa == Isa::portable ? nullptr : compile_native(function);
  return native ? std::move(native) : interpret(std::move(function));
}

Value Builder::argument(Kind kind, unsigned index) {
  if (index >= Routine::max_arguments) fail(recording_->function(), "there is no such argument");
  const U64 whole(recording_->add({.op = Op::argument, .type = Type::wide, .imm = index}));
  return type_of(kind) == Type::wide ? whole.value() : low_word(whole).value();
}

Value Builder::lane_constant(FunctionRef<uint32_t(unsigned)> element) {
  LaneConstant elements{};
  for (unsigned lane = 0; lane < lanes(); ++lane) elements[lane] = element(lane);
  return recording_->add({.op = Op::lane_constant, .type = Type::word, .imm = recording_->function().intern(elements)});
}

I32 Builder::lane_index() {
  return I32(lane_constant([](unsigned lane) { return lane; }));
}

U32 Builder::to_bits(Bool mask) {
  if (mask.constant()) return *mask.constant() ? recording_->function().all_lanes() : 0;
  return U32(recording_->add({.op = Op::to_bits}, {mask.value()}));
}

Bool Builder::from_bits(U32 bits) { return Bool(recording_->add({.op = Op::from_bits}, {bits.value()})); }

Bool Builder::active() { return Bool(recording_->add({.op = Op::active})); }

void Builder::begin_if(Bool condition, Likelihood likelihood) {
  recording_->open({.op = Op::begin_if, .mode = static_cast<uint8_t>(likelihood)}, {condition.value()});
}

void Builder::begin_else(Likelihood likelihood) {
  recording_->close(Op::begin_if);
  recording_->open({.op = Op::begin_else, .mode = static_cast<uint8_t>(likelihood)});
}

void Builder::end_if() {
  if (recording_->is_in(Op::begin_if)) begin_else();
  recording_->close(Op::begin_else);
  recording_->add({.op = Op::end_if});
}

void Builder::begin_loop(Uniformity uniformity) {
  recording_->open({.op = Op::begin_loop, .mode = static_cast<uint8_t>(uniformity)});
}

void Builder::end_loop() {
  recording_->close(Op::begin_loop);
  recording_->add({.op = Op::end_loop});
}

void Builder::break_loop() {
  if (!recording_->is_in_loop()) fail(recording_->function(), "a break is outside any loop");
  recording_->add({.op = Op::break_loop});
}

void Builder::continue_loop() {
  if (!recording_->is_in_loop()) fail(recording_->function(), "a continue is outside any loop");
  recording_->add({.op = Op::continue_loop});
}

void Builder::break_if(Bool condition) {
  when(condition, [&] { break_loop(); });
}

void Builder::continue_if(Bool condition) {
  when(condition, [&] { continue_loop(); });
}

void Builder::when(Bool condition, Body then) {
  begin_if(condition);
  then();
  end_if();
}

void Builder::when(Bool condition, Body then, Body otherwise) {
  begin_if(condition);
  then();
  begin_else();
  otherwise();
  end_if();
}

void Builder::rarely(Bool condition, Body then) {
  begin_if(condition, Likelihood::rare);
  then();
  end_if();
}

void Builder::loop(Body body) {
  begin_loop();
  body();
  end_loop();
}

void Builder::for_range(U32 begin, U32 end, U32 step, FunctionRef<void(U32)> body) {
  Var<U32> next(*this, begin);
  loop([&] {
    const U32 counter = next;
    break_if(counter >= end);
    next = counter + step;
    body(counter);
  });
}

void Builder::for_each_bit(U32 bits, FunctionRef<void(U32)> body) {
  Var<U32> rest(*this, bits);
  loop([&] {
    const U32 left = rest;
    break_if(left == 0u);
    const U32 position = count_trailing_zeros(left);
    rest = left & (left - 1);
    body(position);
  });
}

void Builder::begin_mask(Bool mask) { recording_->add({.op = Op::begin_mask}, {mask.value()}); }
void Builder::end_mask() { recording_->add({.op = Op::end_mask}); }

void Builder::with_mask(Bool mask, Body body) {
  begin_mask(mask);
  body();
  end_mask();
}

void Builder::weave(unsigned strands, FunctionRef<void(U32)> body) {
  if (strands == 1) return body(0);
  Function& function = recording_->function();
  if (strands == 0 || strands > max_strands) fail(function, "a weave cannot have so many strands");
  function.strands = std::max(function.strands, strands);
  recording_->open({.op = Op::begin_weave, .mode = static_cast<uint8_t>(strands)});
  body(U32(recording_->add({.op = Op::strand})));
  recording_->close(Op::begin_weave);
  recording_->add({.op = Op::end_weave});
}

void Builder::in_turn(Body body) {
  recording_->open({.op = Op::begin_turns});
  body();
  recording_->close(Op::begin_turns);
  recording_->add({.op = Op::end_turns});
}

Bool Builder::any_strand(Bool mask) {
  return mask.constant() ? mask : Bool(recording_->add({.op = Op::any_strand}, {mask.value()}));
}

Value Builder::load(Kind kind, Ptr address, Element element, bool invariant) {
  return recording_->add(access(Op::load, kind, element, invariant), {address.value()});
}

void Builder::store(Kind kind, Ptr address, Value value, Element element) {
  recording_->add(access(Op::store, kind, element), {address.value(), value});
}

Value Builder::load_lanes(Kind kind, Ptr address, Element element, bool invariant) {
  return recording_->add(access(Op::load_lanes, kind, element, invariant), {address.value()});
}

Value Builder::load_masked(Ptr address, Bool mask) {
  return recording_->add(access(Op::load_masked, Kind::u32), {address.value(), mask.value()});
}

void Builder::store_lanes(Kind kind, Ptr address, Value value, Bool mask, Element element) {
  const auto store = [&](Bool lanes) {
    recording_->add(access(Op::store_lanes, kind, element), {address.value(), value, lanes.value()});
  };
  if (target_.isa == Isa::portable || masks_stores(target_.isa, element)) return store(mask);
  const auto store_all = [&] { with_mask(true, [&] { store(true); }); };
  const auto store_some = [&] { scatter_words(address, lane_index() * size_of(element), U32(value), mask, element); };
  when(all(mask & active()), store_all, store_some);
}

U32 Builder::compress_store_words(Ptr address, U32 value, Bool mask) {
  const Bool chosen = mask & active();
  const U32 packed(recording_->add({.op = Op::compress}, {value.value(), chosen.value()}));
  with_mask(true, [&] { store_lanes(address, packed); });
  return popcount(to_bits(chosen));
}

Value Builder::gather(Kind kind, Ptr base, I32 offset, Bool mask, bool invariant) {
  return recording_->add(access(Op::gather, kind, Element::word, invariant),
                         {base.value(), offset.value(), mask.value()});
}

std::pair<U32, U32> Builder::gather_pair(Ptr base, I32 offset, Bool mask) {
  const U64 pair = gather<U64>(base, offset, mask);
  const U32 low = low_word(pair);
  return {low, high_word(pair)};
}

std::array<U32, 4> Builder::load_quads(FunctionRef<Ptr(unsigned lane)> address_of) {
  std::array<U32, 4> rows;
  for (unsigned lane = 0; lane < lanes(); ++lane) {
    U32& row = rows[lane % 4];
    const Instr load{.op = Op::load_quad, .mode = static_cast<uint8_t>(lane / 4)};
    row = U32(recording_->add(load, {address_of(lane).value(), row.value()}));
  }
  return transpose(*recording_, rows);
}

std::array<U32, 4> Builder::load_quads(Ptr address, uint32_t stride) {
  return load_quads([&](unsigned lane) { return address + lane * stride; });
}

std::array<U32, 4> Builder::gather_quad(Ptr base, I32 offset) {
  const Ptr offsets = local(4 * lanes());
  with_mask(true, [&] { store_lanes(offsets, offset); });
  return load_quads([&](unsigned lane) { return base + load<I32>(offsets + 4 * lane); });
}

void Builder::store_quads(Ptr address, const std::array<U32, 4>& words, uint32_t stride) {
  const std::array<U32, 4> rows = transpose(*recording_, words);
  for (unsigned lane = 0; lane < lanes(); ++lane) {
    const Instr store{.op = Op::store_quad, .mode = static_cast<uint8_t>(lane / 4)};
    recording_->add(store, {(address + lane * stride).value(), rows[lane % 4].value()});
  }
}

void Builder::scatter_words(Ptr base, I32 offset, U32 value, Bool mask, Element element) {
  if (target_.isa == Isa::portable || scatters(target_.isa, element)) {
    recording_->add(access(Op::scatter, Kind::u32, element),
                    {base.value(), offset.value(), value.value(), mask.value()});
    return;
  }
  for_each_bit(to_bits(mask & active()),
               [&](U32 lane) { store(base + extract(offset, lane), extract(value, lane), element); });
}

U32 Builder::lookup_word(Ptr table, unsigned entries, I32 index) {
  if (entries < lanes()) return permute(load_lanes_masked<U32>(table, lane_index() < entries), index & (entries - 1));
  if (entries == lanes()) return permute(load_lanes<U32>(table), index);
  if (entries > 4 * lanes()) return gather<U32>(table, (index & (entries - 1)) * 4);
  const Ptr upper = table + 2 * entries;
  if (entries == 2 * lanes()) {
    const U32 low = load_lanes<U32>(table);
    return permute(low, load_lanes<U32>(upper), index);
  }
  const U32 low = lookup_word(table, entries / 2, index);
  const U32 high = lookup_word(upper, entries / 2, index);
  return select((index & entries / 2) == 0, low, high);
}

void Builder::prefetch(Ptr address) { recording_->add({.op = Op::prefetch}, {address.value()}); }

void Builder::barrier() { recording_->add({.op = Op::barrier}); }

Ptr Builder::local(uint32_t bytes) {
  uint32_t& used = recording_->function().local_bytes;
  const uint32_t offset = std::exchange(used, used + align_up(bytes, 64));
  return Ptr(recording_->add({.op = Op::local, .imm = offset}));
}

U32 Builder::call(Ptr function, std::span<const Value> arguments) {
  if (arguments.size() > max_call_arguments) fail(recording_->function(), "a call has too many arguments");
  Var<U32> result(*this);
  in_turn([&] {
    for (size_t position = 0; position < arguments.size(); ++position) {
      recording_->add({.op = Op::call_argument, .type = Type::wide, .imm = position}, {arguments[position]});
    }
    result = U32(recording_->add({.op = Op::call}, {function.value()}));
  });
  return result;
}

uint32_t Builder::declare_variable(Kind kind, Value initial) { return recording_->declare(type_of(kind), initial); }
Value Builder::read_variable(uint32_t variable) { return recording_->read(variable); }
void Builder::write_variable(uint32_t variable, Value value) { recording_->write(variable, value); }

// Element i of all lanes is row i. Two rows follow the last: one of zeros to load from, and one to store to in vain.
ScratchArray::ScratchArray(Builder& b, uint32_t size)
    : builder_(&b), memory_(b.local((size + 2) * 4 * b.lanes())), size_(size) {
  b.with_mask(true, [&] { b.store_lanes(row(size), U32(0)); });
}

Ptr ScratchArray::row(U32 index) const { return memory_.at(index, 4 * builder_->lanes()); }

I32 ScratchArray::lane_offsets(U32 index) const {
  return I32(index) * (4 * builder_->lanes()) + builder_->lane_index() * 4;
}

void ScratchArray::clear() const {
  Builder& b = *builder_;
  const auto clear_row = [&](U32 index) { b.store_lanes(row(index), U32(0)); };
  b.with_mask(true, [&] {
    if (size_ > 16) return b.for_range(0, size_, clear_row);
    for (uint32_t index = 0; index < size_; ++index) clear_row(index);
  });
}

// A per-lane index is often the same in all lanes. For a uniform one, the test and the slow path fold away.
U32 ScratchArray::load(U32 index) const {
  Builder& b = *builder_;
  const U32 bounded = min(index, U32(size_));
  const U32 first = extract(bounded, 0);
  Var<U32> value(b);
  b.when(
      all(bounded == first), [&] { value = b.load_lanes<U32>(row(first)); },
      [&] { value = b.gather<U32>(memory_, lane_offsets(bounded)); });
  return value;
}

void ScratchArray::store(U32 index, U32 value) const {
  Builder& b = *builder_;
  const U32 bounded = select(index < size_, index, U32(size_ + 1));
  const U32 first = extract(bounded, 0);
  b.when(
      all(bounded == first), [&] { b.store_lanes(row(first), value); },
      [&] { b.scatter(memory_, lane_offsets(bounded), value); });
}

}  // namespace lp::jit
