// Random programs that use every operation of the builder. Each back end must give the bits that the interpreter gives
// without optimisation.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <random>
#include <tuple>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/locality.h"
#include "gallium/jit/recording.h"
#include "gallium/jit/targets.h"
#include "util/options.h"

namespace lp::jit {
namespace {

constexpr unsigned rows = 64;
constexpr unsigned row_bytes = 8 * max_lanes;

struct Memory {
  std::array<uint32_t, rows * row_bytes / 4> constant, changing;
  std::array<uint32_t, 4 * rows * row_bytes / 4> results;
};

uint32_t awkward_word(std::mt19937& random) {
  constexpr uint32_t edges[] = {0,          1,          ~0u,        0x80000000, 0x7fffffff, 0xffff,     0xffff0000,
                                0x3f800000, 0xbf800000, 0x3f000000, 0x7f800000, 0xff800000, 0x7fc00000, 0x4f000000,
                                0xcf000000, 0x00800000, 0x477ff000, 0x33000000, 0x80008000, 0x7ff00000, 0xff};
  const uint32_t bits = random();
  switch (random() % 5) {
    case 0: return edges[bits % std::size(edges)];
    case 1: return bits % 40 - 4;
    case 2: return std::bit_cast<uint32_t>(static_cast<float>(static_cast<int>(bits % 4096) - 2048) / 8);
    default: return bits;
  }
}

uint32_t mix(uint32_t a, uint64_t b, uint32_t c, uint32_t d, uint32_t e) {
  return a + 3 * (b >> 20) + 5 * c + 7 * d + 11 * e;
}

/// Every draw of a random number has a statement of its own, or a braced list, so that their order is fixed.
class Generator {
 public:
  Generator(Builder& builder, unsigned seed)
      : b_(builder),
        random_(seed),
        constant_(b_.argument<Ptr>(0)),
        changing_(constant_ + offsetof(Memory, changing)),
        results_(b_.argument<Ptr>(1)),
        scratch_(b_, 5),
        window_(seed % 3 == 0 ? 200 : 8),
        uniformity_(seed % 5) {}

  U32 run() {
    scratch_.clear();
    words_ = {b_.argument<U32>(2), U32(b_.lane_index())};
    wides_ = {b_.argument<U64>(3)};
    bools_ = {words_[0] < 100u};
    for (unsigned i = 0; i < 4; ++i) load();
    for (unsigned count = below(window_ / 4 + 3); count > 0; --count) carried_.emplace_back(b_, word());
    carried_wide_.emplace_back(b_, wide());
    carried_bool_.emplace_back(b_, condition());
    block(40 + below(200), 0);
    for (const Var<U32>& variable : carried_) b_.store_lanes(next_result(), variable);
    b_.store_lanes(next_result(), select(carried_bool_[0], carried_wide_[0].get(), U64(5)));
    return uniform_word();
  }

 private:
  unsigned below(unsigned bound) { return random_() % bound; }
  template <typename T>
  T recent(const std::vector<T>& values) {
    return values[values.size() - 1 - below(std::min<size_t>(values.size(), below(2) ? window_ : 2))];
  }
  U32 word() { return below(6) ? recent(words_) : U32(awkward_word(random_)); }
  U64 wide() {
    if (below(6)) return recent(wides_);
    const uint64_t high = below(2) ? awkward_word(random_) : 0;
    return high << 32 | awkward_word(random_);
  }
  Bool condition() { return below(20) ? recent(bools_) : Bool(below(2) == 0); }
  U32 uniform_word() {
    const U32 lane = below(3) ? U32(below(2) * below(20)) : extract(word(), 0);
    return extract(word(), lane);
  }
  Ptr next_result() { return results_ + next_result_++ % (4 * rows) * row_bytes; }
  Element element() { return below(2) ? Element::word : static_cast<Element>(below(4)); }
  Ptr somewhere(Ptr base) {
    const Ptr start = base + 4 * below(rows * row_bytes / 8);
    if (below(2)) return start;
    const U32 index = uniform_word() & 15;
    return start.at(index, 1 << below(5));
  }

  void keep(U32 value) { words_.push_back(value); }
  void keep(I32 value) { keep(U32(value)); }
  void keep(U64 value) { wides_.push_back(value); }
  void keep(I64 value) { keep(U64(value)); }
  void keep(Bool value) { bools_.push_back(value); }
  // The bits of a NaN are left open, and so is whether a dropped operation flushes a denormal.
  void keep(F32 value) { keep(as<U32>(select(abs(value) > 0.0f, value, F32(0.0f)))); }
  void keep(F64 value) { keep(as<U64>(select(abs(value) > 0.0, value, F64(0.0)))); }

  template <typename T>
  void arithmetic(T x, T y) {
    switch (below(12)) {
      case 0: return keep(x + y);
      case 1: return keep(x - y);
      case 2: return keep(x * y);
      case 3: return keep(sizeof(typename T::Scalar) == 8 && below(4) ? -x : x / y);
      case 4: return keep(min(x, y));
      case 5: return keep(max(x, y));
      case 6: return keep(x == y);
      case 7: return keep(x < y);
      case 8: return keep(condition() & (x >= y));
      case 9: return keep(condition() & (x != y));
      case 10: return keep(select(condition(), x + y, below(2) ? x : T()));
      default: return keep(select(condition(), x, y));
    }
  }

  template <typename T>
  void logic(T x, T y, T z) {
    switch (below(20)) {
      case 0: return keep(x & y);
      case 1: return keep(x | y);
      case 2: return keep(x ^ y);
      case 3: return keep(~x);
      case 4: return keep((x & ~y) | z);
      case 5: return keep(z & ~(x ^ y));
      case 6: return keep(x << word());
      case 7: return keep(x >> word());
      case 8: return keep(y + (x << below(5)));
      case 9: return keep(x >> below(70));
      case 10: return keep((x & y) == 0);
      case 11: return keep(x & (x - 1));
      case 12: return keep(((x >> 8 * below(4)) & 0xff00ff) << 8);
      case 13: return keep(x >> 20 >> below(20));
      case 14: return keep(select(y < z, T(), y) | x);
      case 15: return keep(x + select(condition(), y, T()));
      case 16: return keep(select(y == z, x, y - z));
      case 17: return keep((select(condition(), ~T(), T()) | x) == 0);
      case 18: return keep((select(condition(), ~T(), T()) & x) == 0);
      default: return keep((x & 0x7fff) * (y >> 17));
    }
  }

  template <typename T>
  void floats(T x, T y, T z) {
    switch (below(16)) {
      case 0: return keep(fma(x, y, z));
      case 1: return keep(fma(-x, y, z));
      case 2: return keep(fma(x, y, -z));
      case 3: return keep(fma(x, -y, -z));
      case 4: return keep(sqrt(abs(x)));
      case 5: return keep(floor(x) - ceil(y));
      case 6: return keep(trunc(x) - round(y));
      case 7: return keep(to_i32(x));
      case 8: return keep(to_u32(x));
      case 9: return keep(to_i32(ceil(x)));
      case 10: return keep(-(x + z) * y);
      case 11: return keep(select(x < z, fma(x, y, z), std::array{x, y, z}[below(3)]));
      case 12: return keep(sqrt(x) > T());
      default: return arithmetic(x, y);
    }
  }

  /// Bytes may be missing, or be filled twice.
  void pack_color(unsigned choice) {
    U32 color = 0;
    for (unsigned byte = 0; byte < 4; ++byte) {
      const F32 value = as<F32>(word()) * (1.0f / 128);
      if (byte != choice % 7)
        color |= U32(round_to_i32(clamp(value, 0.0f, 1.0f) * 255.0f)) << 8 * (below(9) ? byte : 1);
    }
    b_.store_lanes(next_result(), color);
  }

  void packed(U32 x, U32 y) {
    constexpr U32 (*binary[])(U32, U32) = {add_16,        sub_16,  sub_sat_u16, mul_low_16, mul_high_u16,
                                           mul_round_s16, min_u16, max_u16,     add_sat_u8, sub_sat_u8,
                                           min_u8,        max_u8,  mul_high};
    constexpr U32 (*shifts[])(U32, unsigned) = {shl_16, shr_u16};
    constexpr U32 (*unary[])(U32) = {popcount, count_leading_zeros, count_trailing_zeros, reverse_bits};
    const unsigned choice = random_();
    const auto source = [&](int byte) {
      return choice >> 20 & 1 ? (choice >> byte & 1 ? byte : -1) : int(choice >> 3 * byte & 7) - 3;
    };
    switch (below(12)) {
      case 0: return keep(shifts[choice % 2](x, choice / 2 % 16));
      case 1: return keep(unary[choice % 4](x));
      case 2: return keep(shuffle_bytes(x, {source(0), source(1), source(2), source(3)}));
      case 3: return keep(blend_bytes(x, y, choice % 16));
      case 4: return keep(mul_add_s16(x, y));
      case 5: return keep(choice % 2 ? mul_high(I32(x), I32(y)) : abs(I32(x)));
      case 6: return pack_color(choice);
      default: return keep(binary[choice % std::size(binary)](x, y));
    }
  }

  void convert(U32 x, U64 q) {
    switch (below(19)) {
      case 0: return keep(round_to_i32(as<F32>(x)));
      case 1: return keep(floor_to_i32(as<F32>(x)));
      case 2: return keep(to_f32(x));
      case 3: return keep(to_f32(I32(x)));
      case 4: return keep(to_f32(as<F64>(q)));
      case 5: return keep(to_f64(x));
      case 6: return keep(to_f64(as<F32>(x)));
      case 7: return keep(to_f64(I64(q)));
      case 8: return keep(to_i64(I32(x)));
      case 9: return keep(join_words(x, high_word(q)));
      case 10: return keep(low_word(q));
      case 11: return keep(to_half(as<F32>(x)));
      case 12: return keep(from_half(x >> 16 * below(2)));
      case 13: return keep(to_i32(as<F64>(q)));
      case 14: return keep(to_u64(x));
      case 15: return keep(below(2) ? to_f32(q) : to_f32(I64(q)));
      case 16: return keep(to_u64(as<F64>(q)));
      case 17: return keep(abs(I64(q)));
      default: return keep(select(condition(), U32(~0u), U32(0)));
    }
  }

  void across_lanes(U32 x, U32 y, Bool p, Bool q) {
    switch (below(17)) {
      case 0: return keep(swap_lanes(x, below(lanes())));
      case 1: return keep(permute(x, I32(y)));
      case 2: return keep(permute(x + U32(b_.lane_index()), y, I32(word())));
      case 3: return keep(uniform_word());
      case 4: return keep(b_.to_bits(p));
      case 5: return keep(b_.from_bits(uniform_word()));
      case 6: return keep(any(p));
      case 7: return keep(all(p | q));
      case 8: return keep(below(2) ? p & q : (x == 0) & (y == 0));
      case 9: return keep(p ^ q);
      case 10: return keep(p & !q);
      case 11: return keep(!p);
      case 12: return keep(select(condition(), p, q));
      case 13: return keep(reduce_min(x));
      case 14: return keep(permute(x, b_.lane_index() & below(16)));
      case 15: return keep(first_lane(x) ^ spread(x));
      default: return keep(b_.per_lane<U32>([&](unsigned) { return awkward_word(random_); }));
    }
  }

  void load() {
    const bool invariant = below(2);
    const Ptr address = somewhere(invariant ? constant_ : changing_);
    const bool uniform = below(4) < uniformity_;
    if (below(5) == 0) {
      if (uniform) return keep(invariant ? b_.load_invariant<U64>(address) : b_.load<U64>(address));
      return keep(invariant ? b_.load_lanes_invariant<U64>(address) : b_.load_lanes<U64>(address));
    }
    if (uniform) return keep(invariant ? b_.load_invariant<U32>(address, element()) : b_.load<U32>(address, element()));
    keep(invariant ? b_.load_lanes_invariant<U32>(address, element()) : b_.load_lanes<U32>(address, element()));
  }

  void access(U32 x, U32 y, Bool mask) {
    const Ptr address = somewhere(changing_);
    const I32 offset(y & 0x3fc);
    switch (below(20)) {
      case 0: return keep(b_.load_lanes_masked<U32>(address, mask));
      case 1: return keep(b_.gather<U32>(address, offset, mask));
      case 2: return keep(b_.gather<U64>(address, offset, mask));
      case 3: return keep(b_.gather_quad(address, offset)[below(4)]);
      case 4: return keep(b_.lookup<U32>(address, 8 << below(4), I32(x)));
      case 5: return b_.store_quads(address, {x, y, word(), word()}, 32);
      case 6: return b_.scatter(address, offset, x, mask, element());
      case 7: return b_.store_lanes(address, wide(), mask);
      case 8: {
        const U32 value = uniform_word();
        return b_.store(address, value, element());
      }
      case 9: {
        const Ptr room = b_.local(row_bytes);
        const U32 count = b_.compress_store(room, x, mask);
        return keep(b_.load_lanes_masked<U32>(room, U32(b_.lane_index()) < count));
      }
      case 10: return keep(scratch_.load(x & 7));
      case 11: return scratch_.store(x & 7, y);
      case 12: {
        const std::array in{uniform_word(), uniform_word(), uniform_word()};
        return keep(
            b_.call(mix, {in[0].value(), (to_u64(in[1]) << 20).value(), in[2].value(), U32(9).value(), in[0].value()}));
      }
      case 13: {
        const Element size = element();
        return b_.store_lanes(address, select(mask, x, b_.load_lanes<U32>(address, size)), true, size);
      }
      case 14: return b_.barrier();
      case 15: return store_or_scatter(b_, address, below(2) ? offset : b_.lane_index() * 4 + 8, x, mask, element());
      case 16: {
        const AtomicOperation operation{static_cast<Atomic>(below(static_cast<unsigned>(Atomic::fadd))), x, word()};
        return keep(b_.atomic(changing_, offset & 12, operation, mask, static_cast<Sharing>(below(2))));
      }
      case 17: return b_.prefetch(address);
      default: return b_.store_lanes(address, x, below(2) ? mask : true, element());
    }
  }

  void use_variable(U32 x, U64 q, Bool p) {
    const unsigned choice = below(carried_.size() + 2);
    const auto swap_in = [&](auto& variable, auto value) {
      keep(variable.get());
      variable = value;
    };
    if (choice < carried_.size()) return swap_in(carried_[choice], below(2) ? x : recent(words_));
    choice == carried_.size() ? swap_in(carried_wide_[0], q) : swap_in(carried_bool_[0], p);
  }

  void control(Bool p, unsigned depth) {
    const auto likelihood = [&] { return below(4) ? Likelihood::unknown : Likelihood::rare; };
    const Bool test = below(2) ? p : any(p);
    if (loops_ && below(3) == 0) return below(2) ? b_.break_if(test) : b_.continue_if(test);
    if (below(3) == 0) {
      ++loops_;
      b_.for_range(0, (below(3) ? uniform_word() : word()) & 3, [&](U32 i) { block(below(50), depth + 1, i); });
      --loops_;
      return;
    }
    b_.begin_if(test, likelihood());
    block(below(30), depth + 1);
    b_.begin_else(likelihood());
    block(below(2) * 20, depth + 1);
    b_.end_if();
  }

  void statement(unsigned depth) {
    const auto [x, y, z] = std::array{word(), word(), word()};
    const auto [q, r, s] = std::array{wide(), wide(), wide()};
    const auto [p, mask] = std::array{condition(), condition()};
    switch (below(22)) {
      case 0: return arithmetic(x, y);
      case 1: return arithmetic(I32(x), I32(y));
      case 2: return below(2) ? arithmetic(q, r) : arithmetic(I64(q), I64(r));
      case 3: return below(2) ? logic(x, y, z) : logic(I32(x), I32(y), I32(z));
      case 4: return below(2) ? logic(q, r, s) : logic(I64(q), I64(r), I64(s));
      case 5:
      case 6: return floats(as<F32>(x), as<F32>(y), as<F32>(z));
      case 7: return floats(as<F64>(q), as<F64>(r), as<F64>(s));
      case 8: return packed(x, y);
      case 9: return convert(x, q);
      case 10:
      case 11: return across_lanes(x, y, p, mask);
      case 12: return access(x, y, mask);
      case 13: return depth < 3 && below(2) ? control(p, depth) : load();
      case 14:
      case 15: return use_variable(x, q, p);
      case 16: return b_.store_lanes(next_result(), select(p, q, r));
      case 17: return b_.store_lanes(next_result(), x ^ y);
      case 18: return b_.store_lanes(next_result(), x);
      default: return load();
    }
  }

  void block(unsigned length, unsigned depth, U32 counter = 1) {
    const auto sizes = std::array{words_.size(), wides_.size(), bools_.size()};
    keep(counter);
    for (; length > 0; --length) statement(depth);
    words_.resize(sizes[0]);
    wides_.resize(sizes[1]);
    bools_.resize(sizes[2]);
  }

  unsigned lanes() const { return b_.lanes(); }

  Builder& b_;
  std::mt19937 random_;
  Ptr constant_, changing_, results_;
  ScratchArray scratch_;
  unsigned window_;      ///< How far back operands come from, which sets the pressure on registers.
  unsigned uniformity_;  ///< How many of four loads are uniform.
  unsigned loops_ = 0;
  unsigned next_result_ = 0;
  std::vector<U32> words_;
  std::vector<U64> wides_;
  std::vector<Bool> bools_;
  std::vector<Var<U32>> carried_;
  std::vector<Var<U64>> carried_wide_;
  std::vector<Var<Bool>> carried_bool_;
};

uint32_t run(unsigned seed, Target target, bool optimise, Memory& memory) {
  options().debug.set(Debug::no_opt, !optimise);
  Builder b("random", target);
  const U32 result = Generator(b, seed).run();
  const std::unique_ptr<Routine> routine = b.finish(result);
  options().debug.set(Debug::no_opt, false);
  return (*routine)(&memory, &memory.results, seed * 0x9e3779b9u, uint64_t{seed} * 0x9e3779b97f4a7c15);
}

TEST(RandomPrograms, UseEveryOperation) {
  std::array<bool, std::size(op_table)> used{};
  for (unsigned seed = 0; seed < 100; ++seed) {
    Builder b("random", {Isa::portable});
    Generator(b, seed).run();
    for (const Instr& instr : b.recording().function().code) used[static_cast<size_t>(instr.op)] = true;
  }
  for (size_t op = 0; op < used.size(); ++op) {
    // control_flow_test has the others, but for the one that only lowering makes.
    const bool belongs = op_table[op].role != Role::control && static_cast<Op>(op) != Op::and_not;
    EXPECT_TRUE(used[op] || !belongs) << op_table[op].name;
  }
}

LP_ON_EACH_TARGET(BackEnd);

TEST_P(BackEnd, GivesTheInterpretersBits) {
  const unsigned first_seed = testing::GTEST_FLAG(random_seed) * 1000;
  for (unsigned seed = first_seed; seed < first_seed + 400; ++seed) {
    std::mt19937 random(seed);
    Memory expected{};
    for (uint32_t& word : expected.constant) word = awkward_word(random);
    for (uint32_t& word : expected.changing) word = awkward_word(random);
    Memory actual = expected;
    const uint32_t result = run(seed, GetParam(), seed % 8 != 0, actual);
    ASSERT_EQ(result, run(seed, {Isa::portable, lanes()}, false, expected)) << "seed " << seed;
    const auto [wrong, right] = std::ranges::mismatch(actual.results, expected.results);
    ASSERT_EQ(wrong, actual.results.end()) << "seed " << seed << ", byte " << 4 * (wrong - actual.results.begin())
                                           << ": " << std::hex << *wrong << " for " << *right;
    ASSERT_TRUE(actual.changing == expected.changing) << "seed " << seed;
  }
}

}  // namespace
}  // namespace lp::jit
