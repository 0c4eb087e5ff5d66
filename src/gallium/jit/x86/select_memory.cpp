// Loads and stores.

#include "gallium/jit/builder.h"
#include "gallium/jit/x86/selection.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

Element element_of(const Instr& access) { return static_cast<Element>(access.mode); }
int32_t part_offset(const Selection& s, unsigned part) { return static_cast<int32_t>(part * 4 * s.lanes()); }

void load_uniform(Selection& s, Id id) {
  const Instr& load = s[id];
  const Element element = element_of(load);
  const Address address = s.address(load);
  if (element != Element::word) {
    const M op = element == Element::s8 || element == Element::s16 ? M::movsx : M::movzx;
    return s.set_scalar(
        id, s.emit_scalar({.op = op, .variant = static_cast<uint8_t>(size_of(element)), .address = address}));
  }
  const bool wide = load.type == Type::wide;
  s.set_scalar(id, s.emit_scalar({.op = M::mov, .wide = wide, .address = address}));
  if (!load.invariant)
    s.set_vector(id, s.emit_vector({.op = wide ? M::vbroadcastsd : M::vbroadcastss, .address = address}));
}

/// A gather or scatter clears its mask as it goes.
Reg disposable_mask(Selection& s, Id mask, Type type, unsigned part) {
  return s.emit_mask({.op = M::copy, .old = mask_for(s, mask, type, part)});
}

Reg gather(Selection& s, const Instr& instr, unsigned part) {
  MachineInstr load{.op = instr.type == Type::wide ? M::vpgatherdq : M::vpgatherdd, .address = s.address(instr)};
  const Reg offsets = s.vector(instr.args[1]);
  load.address.index = part == 0 ? offsets : s.emit_vector({.op = M::vextract_upper, .a = offsets});
  (s.avx512() ? load.mask : load.c) = disposable_mask(s, instr.args[2], instr.type, part);
  load.old = s.splat(0);
  return s.emit_vector(load);
}

Reg load_vector(Selection& s, const Instr& instr, unsigned part) {
  constexpr M by_element[] = {M::vpmovzxbd, M::vpmovsxbd, M::vpmovzxwd, M::vpmovsxwd, M::vmovups};
  if (instr.op == Op::gather) return gather(s, instr, part);
  const Address address = s.address(instr) + part_offset(s, part);
  if (instr.op == Op::load_lanes) return s.emit_vector({.op = by_element[instr.mode], .address = address});
  if (instr.op == Op::load_quad && instr.mode == 0)
    return s.emit_vector({.op = M::vbroadcast_quad, .address = address});
  const Reg other = s.vector(instr.args[1]);
  if (instr.op == Op::load_quad)
    return s.emit_vector({.op = M::vinsert_quad, .a = other, .address = address, .imm = instr.mode});
  if (s.avx512()) return s.emit_vector({.op = M::vmovups, .mask = other, .address = address});
  return s.emit_vector({.op = M::vmaskmov_load, .c = other, .address = address});
}

void store_uniform(Selection& s, const Instr& store) {
  const Id value = store.args[1];
  const bool wide = s[value].type == Type::wide;
  const auto size = static_cast<uint8_t>(wide ? 8 : size_of(element_of(store)));
  if (size >= 4 && s.domain(value) == Domain::vector) {
    s.emit_effect({.op = M::vstore_first, .wide = wide, .a = s.vector(value), .address = s.address(store)});
  } else {
    s.emit_effect({.op = M::store, .variant = size, .a = s.scalar(value), .address = s.address(store)});
  }
}

/// Whether the store puts back what some lanes hold, which nothing else looks at.
bool rewrites_lanes(const Selection& s, const Instr& store) {
  if (!s.is_constant(store.args[2], 1) || !s.absorbs(store.args[1], Op::select)) return false;
  const Id kept = s[store.args[1]].args[2];
  return s.is_fresh_load(kept) && s[kept].args[0] == store.args[0] && s[kept].imm == store.imm &&
         s[kept].mode == store.mode;
}

/// The builder gives AVX2 no masks on elements narrower than a word.
void store_lanes(Selection& s, const Instr& instr, unsigned part) {
  const bool masks_instead = s.avx512() && rewrites_lanes(s, instr);
  const Id value = masks_instead ? s[instr.args[1]].args[1] : instr.args[1];
  const Id mask = masks_instead ? s[instr.args[1]].args[0] : instr.args[2];
  const Type type = s[value].type;
  const unsigned size = size_of(element_of(instr));
  MachineInstr store{.op = M::vstore, .wide = type == Type::wide, .a = s.vector(value, part)};
  store.address = s.address(instr) + part_offset(s, part);
  const Reg lanes = s.is_constant(mask, 1) ? 0 : mask_for(s, mask, type, part);
  if (s.avx512()) {
    store.op = size == 1 ? M::vstore_bytes : size == 2 ? M::vstore_halves : M::vstore;
    store.mask = lanes;
  } else if (size < 4) {
    const Reg packed = narrow_words(s, store.a, size);
    store = {.op = size == 1 ? M::vstore_first : M::vstore,
             .wide = true,
             .shrink = 1,
             .a = packed,
             .address = store.address};
  } else if (lanes) {
    store.op = M::vmaskmov_store;
    store.c = lanes;
  }
  s.emit_effect(store);
}

void store_quad(Selection& s, const Instr& instr) {
  const Reg value = s.vector(instr.args[1]);
  if (instr.mode == 0) return s.emit_effect({.op = M::vstore, .shrink = 2, .a = value, .address = s.address(instr)});
  s.emit_effect({.op = M::vstore_quad, .a = value, .address = s.address(instr), .imm = instr.mode});
}

void scatter(Selection& s, const Instr& instr) {
  MachineInstr store{.op = M::vpscatterdd, .a = s.vector(instr.args[2]), .address = s.address(instr)};
  store.address.index = s.vector(instr.args[1]);
  store.mask = disposable_mask(s, instr.args[3], Type::word, 0);
  s.emit_effect(store);
}

}  // namespace

void select_read(Selection& s, Id id) {
  if (s[id].op == Op::load) return load_uniform(s, id);
  for (unsigned part = 0; part < s.parts(id); ++part) s.set_vector(id, load_vector(s, s[id], part), part);
}

void select_write(Selection& s, const Instr& instr) {
  switch (instr.op) {
    case Op::store: return store_uniform(s, instr);
    case Op::store_lanes:
      store_lanes(s, instr, 0);
      if (s[instr.args[1]].type == Type::wide) store_lanes(s, instr, 1);
      return;
    case Op::store_quad: return store_quad(s, instr);
    case Op::scatter: return scatter(s, instr);
    default: return s.emit_effect({.op = M::prefetch, .address = s.address(instr)});
  }
}

}  // namespace lp::jit::x86
