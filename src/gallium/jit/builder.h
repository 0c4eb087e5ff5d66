#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "gallium/jit/routine.h"
#include "gallium/jit/value.h"
#include "util/function_ref.h"

namespace lp::jit {

class Recording;

/// How a 32-bit value is held in memory. Loads extend it, and stores keep its low bits.
enum class Element : uint8_t { u8, s8, u16, s16, word };
constexpr unsigned size_of(Element element) { return 1u << static_cast<unsigned>(element) / 2; }

/// A rare branch is kept out of the way: nothing is hoisted from it, and its values are the first to be spilled.
enum class Likelihood : uint8_t { unknown, rare };

/// Whether anything relies on a loop's variables staying uniform where they can. If not, lowering may stop looking.
enum class Uniformity : uint8_t { required, optional };

/// How an atomic operation combines the word in memory with its operand.
enum class Atomic : uint8_t {
  add,
  smin,
  smax,
  umin,
  umax,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_exchange,  ///< Stores the operand if the word has the expected bits.
  fadd,
  fmin,  ///< This and the next prefer a number to a quiet NaN.
  fmax,
  fcompare_exchange,  ///< Compares as floats.
};

/// Whether other threads may touch some memory while a routine runs.
enum class Sharing : uint8_t { threads, none };

struct AtomicOperation {
  Atomic kind = Atomic::add;
  U32 operand;
  U32 expected;  ///< For the two that compare.
};

/// Records one routine:
///
///     Builder b("scale");
///     const Ptr data = b.argument<Ptr>(0);
///     b.for_range(0, b.argument<U32>(1), [&](U32 i) {
///       const Ptr vector = data.at(i, 4 * b.lanes());
///       b.store_lanes(vector, b.load_lanes<F32>(vector) * 2.0f);
///     });
///     const std::unique_ptr<Routine> scale = b.finish();
///
/// A value or Var may be used only until the end of the branch or loop in which it was made. Repeated and unused
/// arithmetic is removed, and what does not change in a loop is moved out of it. Where something "must be uniform"
/// and is not, finish() aborts and says so. A builder belongs to one thread; builders share nothing. Any step throws
/// std::length_error once the routine is too large.
class Builder {
 public:
  explicit Builder(std::string_view name, Target target = default_target());
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  /// Compiles the routine, once. `result` must be uniform.
  std::unique_ptr<Routine> finish(U32 result = {});

  Target target() const { return target_; }
  unsigned lanes() const { return target_.lanes; }

  /// T is Ptr or an integer type.
  template <typename T>
  T argument(unsigned index) {
    return T(argument(T::kind, index));
  }

  // Lanes

  I32 lane_index();
  /// A constant that differs between lanes, as in `b.per_lane<F32>([](unsigned lane) { return lane * 0.5f; })`.
  template <typename T>
  T per_lane(FunctionRef<typename T::Scalar(unsigned lane)> element) {
    return T(lane_constant([&](unsigned lane) { return std::bit_cast<uint32_t>(element(lane)); }));
  }
  /// A uniform word with bit i set if lane i is true.
  U32 to_bits(Bool mask);
  /// The reverse. `bits` must be uniform; those past the lane count are ignored.
  Bool from_bits(U32 bits);

  // Control flow. A uniform condition is a plain branch. Under a per-lane one, only some lanes are *active*: stores
  // and assignments to a Var affect those alone, and the code is skipped if there are none. Arithmetic and loads
  // ignore the active mask. Uniform stores and calls happen once if any lane is active.

  Bool active();

  void begin_if(Bool condition, Likelihood likelihood = Likelihood::unknown);
  void begin_else(Likelihood likelihood = Likelihood::unknown);
  void end_if();
  /// Repeats until every lane has left through a break.
  void begin_loop(Uniformity uniformity = Uniformity::required);
  void end_loop();
  void break_loop();
  void continue_loop();
  void break_if(Bool condition);
  void continue_if(Bool condition);

  using Body = FunctionRef<void()>;
  void when(Bool condition, Body then);
  void when(Bool condition, Body then, Body otherwise);
  void rarely(Bool condition, Body then);
  void loop(Body body);
  /// Counts from `begin` while below `end`. The body may break and continue; with uniform bounds the counter is
  /// uniform.
  void for_range(U32 begin, U32 end, FunctionRef<void(U32)> body) { for_range(begin, end, 1, body); }
  void for_range(U32 begin, U32 end, U32 step, FunctionRef<void(U32)> body);
  /// Visits the positions of the set bits, lowest first.
  void for_each_bit(U32 bits, FunctionRef<void(U32)> body);

  /// Makes `mask` the active mask, whatever it was. Unlike a branch, the region always runs, assignments in it are not
  /// limited to `mask`, and its values stay usable after it. No break or continue may leave it.
  void begin_mask(Bool mask);
  void end_mask();
  void with_mask(Bool mask, Body body);

  // Weaving. One chain of dependent operations leaves much of a CPU idle, so independent vectors run in lockstep.

  /// Records `body` once, to run for each of up to `max_strands` strands. Each has its own values, variables, locals
  /// and active mask. They share per-lane branches, and loops of Uniformity::optional, as one wider vector would: a
  /// strand with no active lane comes along, and makes its uniform stores and calls. They take other loops, and uniform
  /// branches on which they may disagree, one after another. No strand may assign a Var from outside, or weave again,
  /// and only all together may jump out.
  void weave(unsigned strands, FunctionRef<void(U32 strand)> body);
  static constexpr unsigned max_strands = 4;
  /// Each strand runs the whole of `body` before the next, as it must where they may touch the same memory. No break or
  /// continue may leave it.
  void in_turn(Body body);
  /// `any` over the strands that run together, which therefore agree on it.
  Bool any_strand(Bool mask);

  // Uniform memory. T is any value type but Bool. No access needs to be aligned.

  template <typename T>
  T load(Ptr address, Element element = Element::word) {
    return T(load(T::kind, address, element, false));
  }
  /// For memory that does not change while the routine runs. The load may be merged with others, repeated, or done as
  /// soon as its address is known, even if the branch or loop around it never runs: clamp an index, do not guard it.
  template <typename T>
  T load_invariant(Ptr address, Element element = Element::word) {
    return T(load(T::kind, address, element, true));
  }
  /// `value` must be uniform.
  template <typename T>
  void store(Ptr address, const T& value, Element element = Element::word) {
    store(T::kind, address, value.value(), element);
  }

  // One element for each lane, side by side. T is a number of 32 or 64 bits.

  template <typename T>
  T load_lanes(Ptr address, Element element = Element::word) {
    return T(load_lanes(T::kind, address, element, false));
  }
  template <typename T>
  T load_lanes_invariant(Ptr address, Element element = Element::word) {
    return T(load_lanes(T::kind, address, element, true));
  }
  /// 32-bit elements. Lanes outside `mask` touch no memory and read zero.
  template <typename T>
  T load_lanes_masked(Ptr address, Bool mask) {
    static_assert(T::kind < detail::Kind::f64);
    return T(load_masked(address, mask));
  }
  /// Writes the lanes that are active and in `mask`, and does not touch the others' memory. Masks on 8-bit and 16-bit
  /// elements are slow without AVX-512: where the memory is one's own, load, select and store instead.
  template <typename T>
  void store_lanes(Ptr address, const T& value, Bool mask = true, Element element = Element::word) {
    store_lanes(T::kind, address, value.value(), mask, element);
  }
  /// Packs the 32-bit elements of the lanes that are active and in `mask` at `address`, and returns their number.
  /// It may write anything to the rest of a whole vector's room there.
  template <typename T>
  U32 compress_store(Ptr address, const T& value, Bool mask = true) {
    return compress_store_words(address, as<U32>(value), mask);
  }

  // Scattered words, at signed byte offsets from a base. Lanes outside `mask` touch no memory and read zero, but the
  // base itself must be readable. A uniform offset and mask make a plain load, with a uniform result.

  template <typename T>
  T gather(Ptr base, I32 offset, Bool mask = true) {
    return T(gather(T::kind, base, offset, mask, false));
  }
  /// Under the terms of load_invariant. It is never moved out of a branch unless it turns out to be uniform.
  template <typename T>
  T gather_invariant(Ptr base, I32 offset, Bool mask = true) {
    return T(gather(T::kind, base, offset, mask, true));
  }
  /// The words at `offset` and `offset + 4`, from one 64-bit access.
  std::pair<U32, U32> gather_pair(Ptr base, I32 offset, Bool mask = true);
  /// The four words from each lane's `offset` on, by plain loads: far quicker than four gathers.
  std::array<U32, 4> gather_quad(Ptr base, I32 offset);
  /// Writes the four words of every lane, active or not, at `address + stride * lane`.
  void store_quads(Ptr address, const std::array<U32, 4>& words, uint32_t stride = 16);
  /// The reverse.
  std::array<U32, 4> load_quads(Ptr address, uint32_t stride = 16);
  /// Writes the lanes that are active and in `mask`. Where they collide, the highest lane wins.
  template <typename T>
  void scatter(Ptr base, I32 offset, const T& value, Bool mask = true, Element element = Element::word) {
    scatter_words(base, offset, as<U32>(value), mask, element);
  }
  /// `table[index % entries]` by permutes, far quicker than a gather. `entries` is 8, 16, 32 or 64 words, all readable.
  template <typename T>
  T lookup(Ptr table, unsigned entries, I32 index) {
    return as<T>(lookup_word(table, entries, index));
  }
  void prefetch(Ptr address);

  /// Changes the aligned word at each lane's offset, lowest lane first, and returns what it held before. Lanes that are
  /// inactive or outside `mask` touch no memory and get zero.
  U32 atomic(Ptr base, I32 offset, const AtomicOperation& operation, Bool mask = true,
             Sharing sharing = Sharing::threads);
  /// Other threads see every earlier access before any later one.
  void fence();
  /// If any lane is active, lets the other instances of Routine::run_together reach their next barrier, or their end.
  /// It may stand in any branch or loop. In a routine that runs alone, it does nothing.
  void barrier();
  /// Uniform nanoseconds that never go back.
  U64 clock();

  /// Memory that lasts until the routine returns, aligned to 64 bytes. Its contents start out arbitrary.
  Ptr local(uint32_t bytes);

  // Calls. Arguments are uniform pointers and integers, as in `{pointer.value(), count.value()}`; per-lane data goes
  // through local(). The callee must not throw. If it returns nothing, the result means nothing.

  template <typename Result, typename... Parameters>
  U32 call(Result (*function)(Parameters...), std::initializer_list<Value> arguments) {
    static_assert(sizeof...(Parameters) <= max_call_arguments);
    return call(Ptr(reinterpret_cast<const void*>(function)), arguments);
  }
  U32 call(Ptr function, std::span<const Value> arguments);
  static constexpr unsigned max_call_arguments = 5;

  /// For the operations on values.
  Recording& recording() { return *recording_; }

 private:
  template <typename T>
  friend class Var;
  using Kind = detail::Kind;

  Value argument(Kind kind, unsigned index);
  Value lane_constant(FunctionRef<uint32_t(unsigned)> element);
  Value load(Kind kind, Ptr address, Element element, bool invariant);
  void store(Kind kind, Ptr address, Value value, Element element);
  Value load_lanes(Kind kind, Ptr address, Element element, bool invariant);
  Value load_masked(Ptr address, Bool mask);
  void store_lanes(Kind kind, Ptr address, Value value, Bool mask, Element element);
  U32 compress_store_words(Ptr address, U32 value, Bool mask);
  Value gather(Kind kind, Ptr base, I32 offset, Bool mask, bool invariant);
  void scatter_words(Ptr base, I32 offset, U32 value, Bool mask, Element element);
  std::array<U32, 4> load_quads(FunctionRef<Ptr(unsigned lane)> address_of);
  U32 lookup_word(Ptr table, unsigned entries, I32 index);
  uint32_t declare_variable(Kind kind, Value initial);
  Value read_variable(uint32_t variable);
  void write_variable(uint32_t variable, Value value);

  Target target_;
  std::unique_ptr<Recording> recording_;
};

/// A variable of the routine, like a C++ local: it gets `initial` each time that its declaration is passed. It is
/// uniform wherever all that reaches it is, and one that is never read costs nothing.
template <typename T>
class Var {
 public:
  static constexpr detail::Kind kind = T::kind;

  explicit Var(Builder& b, T initial = {}) : builder_(&b), index_(b.declare_variable(kind, initial.value())) {}
  Var(Var&&) noexcept = default;

  T get() const { return T(value()); }
  operator T() const { return get(); }
  Value value() const { return builder_->read_variable(index_); }

  Var& operator=(T value) {
    builder_->write_variable(index_, value.value());
    return *this;
  }
  Var& operator=(const Var& other) { return *this = other.get(); }
  template <typename U>
  Var& operator+=(const U& other) {
    return *this = get() + other;
  }
  Var& operator-=(T other) { return *this = get() - other; }
  Var& operator*=(T other) { return *this = get() * other; }
  Var& operator&=(T other) { return *this = get() & other; }
  Var& operator|=(T other) { return *this = get() | other; }

 private:
  Builder* builder_;
  uint32_t index_;
};

/// An array of words of which each lane has its own copy. Indices may be uniform, which is quick, or per-lane.
/// Past the end, loads give zero and stores do nothing. The contents start out arbitrary.
class ScratchArray {
 public:
  ScratchArray(Builder& b, uint32_t size);

  /// Zeroes every element of every lane.
  void clear() const;
  U32 load(U32 index) const;
  /// Writes the active lanes.
  void store(U32 index, U32 value) const;

 private:
  Ptr row(U32 index) const;
  I32 lane_offsets(U32 index) const;

  Builder* builder_;
  Ptr memory_;
  uint32_t size_;
};

}  // namespace lp::jit
