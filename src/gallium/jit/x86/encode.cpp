// The only file that includes Xbyak, which is slow to compile.

#include <fmt/core.h>
#include <xbyak/xbyak.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "gallium/jit/x86/passes.h"
#include "util/bits.h"

namespace lp::jit::x86 {
namespace {

#define LP_X86_CONDITIONS(X) X(e) X(ne) X(l) X(ge) X(g) X(le) X(b) X(ae) X(a) X(be)

class Encoder : private Xbyak::CodeGenerator {
 public:
  Encoder(std::span<std::byte> buffer, Isa isa, const Allocated& allocated, std::string* listing)
      : CodeGenerator(buffer.size(), buffer.data()),
        avx512_(isa == Isa::avx512),
        allocated_(allocated),
        labels_(allocated.blocks.size()),
        listing_(listing) {}

  /// Returns the size.
  size_t run(std::span<const std::byte> pool, std::span<const BlockId> order) {
    db(reinterpret_cast<const uint8_t*>(pool.data()), pool.size());
    enter_routine();
    for (size_t i = 0; i < order.size(); ++i) encode_block(order[i], i + 1 < order.size() ? order[i + 1] : no_block);
    return getSize();
  }

 private:
  using Xmm = Xbyak::Xmm;

  void encode_block(BlockId id, BlockId following) {
    const Block& block = allocated_.blocks[id];
    L(labels_[id].label);
    labels_[id].is_placed = true;
    if (listing_) *listing_ += fmt::format("block {}{}:\n", id, block.aside ? ", aside" : "");
    for (const MachineInstr& instr : block.code) {
      if (listing_) list(print(instr));
      encode_instruction(instr);
    }
    // A conditional jump had best go backwards, or away from the next block.
    const bool reverse = block.taken != no_block && block.next != following &&
                         (block.taken == following || labels_[block.next].is_placed);
    if (block.taken != no_block)
      jump_if(reverse ? !block.condition : block.condition, reverse ? block.next : block.taken);
    const BlockId rest = reverse ? block.taken : block.next;
    if (rest == no_block || rest == following) return;
    if (listing_) list(fmt::format("jmp {}", rest));
    jmp(labels_[rest].label, reach(rest));
  }

  void list(std::string_view text) { *listing_ += fmt::format("{:6x}  {}\n", getSize(), text); }
  LabelType reach(BlockId target) const { return labels_[target].is_placed ? T_AUTO : T_NEAR; }

  void encode_instruction(const MachineInstr& instr) {
    instr_ = &instr;
    switch (instr.op) {
#define LP_X86(name, traits, ...) \
  case Mnemonic::name:            \
    __VA_ARGS__;                  \
    break;
#include "gallium/jit/x86/instructions.def"
#undef LP_X86
    }
  }

  // Operands, as instructions.def names them

  Xmm vector(Reg reg, unsigned halvings) const {
    const unsigned bits = (avx512_ ? 512 : 256) >> (halvings + instr_->shrink);
    return Xmm(bits == 512 ? Xmm::ZMM : bits == 256 ? Xmm::YMM : Xmm::XMM, number_of(reg));
  }
  Xbyak::Reg32e general(Reg reg) const { return Xbyak::Reg32e(number_of(reg), instr_->wide ? 64 : 32); }
  static Xbyak::Reg64 whole(Reg reg) { return Xbyak::Reg64(number_of(reg)); }
  static Xbyak::Opmask opmask(Reg reg) { return Xbyak::Opmask(number_of(reg)); }
  /// Xbyak wants these types for some instructions, but reads the size from the register.
  static Xbyak::Ymm ymm(const Xmm& reg) { return std::bit_cast<Xbyak::Ymm>(reg); }
  static Xbyak::Zmm zmm(const Xmm& reg) { return std::bit_cast<Xbyak::Zmm>(reg); }

  Xmm blended_d() const { return vector(instr_->dst, 0) | opmask(instr_->mask); }
  Xmm d(unsigned halvings = 0) const {
    if (!instr_->mask) return vector(instr_->dst, halvings);
    return instr_->old ? blended_d() : blended_d() | T_z;
  }
  Xmm a(unsigned halvings = 0) const { return vector(instr_->a, halvings); }
  Xmm c() const { return vector(instr_->c, 0); }
  Xbyak::Reg32e rd() const { return general(instr_->dst); }
  Xbyak::Reg32e ra() const { return general(instr_->a); }
  Xbyak::Opmask kd() const { return opmask(instr_->dst) | opmask(instr_->mask); }
  Xbyak::Opmask ka() const { return opmask(instr_->a); }
  Xbyak::Opmask kb() const { return opmask(instr_->b); }
  int imm() const { return static_cast<int>(instr_->imm); }
  bool has_b() const { return instr_->b || instr_->address; }

  const Xbyak::Operand& b(unsigned halvings = 0) {
    if (instr_->b) return register_operand_ = vector(instr_->b, halvings);
    return memory_operand_ = m();
  }
  const Xbyak::Operand& rb() {
    if (instr_->b) return register_operand_ = general(instr_->b);
    return memory_operand_ = m(instr_->wide ? 8 : 4);
  }

  Xbyak::Address m(unsigned bytes = 0) const {
    const Address& address = instr_->address;
    if (address.space == Address::Space::pool) {
      return {8 * bytes, address.broadcast, rip + static_cast<const void*>(getCode() + address.offset)};
    }
    Xbyak::RegExp sum = whole(address.space == Address::Space::frame ? abi::frame : address.base);
    if (address.index && bank_of(address.index) == Bank::vector) {
      sum = sum + vector(address.index, instr_->op == Mnemonic::vpgatherdq);
    } else if (address.index) {
      sum = sum + whole(address.index) * address.scale;
    }
    return {8 * bytes, address.broadcast, sum + static_cast<size_t>(int64_t{address.offset})};
  }
  Xbyak::Address masked_m() const { return m() | opmask(instr_->mask); }

  // Instructions with many forms

  void move_register() {
    const Reg from = instr_->b;
    switch (bank_of(instr_->dst)) {
      case Bank::general: return from ? mov(whole(instr_->dst), whole(from)) : mov(whole(instr_->dst), m(8));
      case Bank::vector: return vmovaps(d(), b());
      case Bank::mask: return from ? kmovw(kd(), kb()) : kmovw(kd(), m());
    }
  }

  void save_register() {
    switch (bank_of(instr_->a)) {
      case Bank::general: return mov(m(8), whole(instr_->a));
      case Bank::vector: return vmovaps(m(), a());
      case Bank::mask: return kmovw(m(), ka());
    }
  }

  void multiply_add(bool doubles) {
    using Form = void (CodeGenerator::*)(const Xmm&, const Xmm&, const Xbyak::Operand&);
#define LP_X86_ORDERS(name, type) \
  { &CodeGenerator::name##231##type, &CodeGenerator::name##132##type, &CodeGenerator::name##213##type }
#define LP_X86_SIGNS(type)                                                                  \
  {                                                                                         \
    LP_X86_ORDERS(vfmadd, type), LP_X86_ORDERS(vfmsub, type), LP_X86_ORDERS(vfnmadd, type), \
        LP_X86_ORDERS(vfnmsub, type)                                                        \
  }
    static constexpr Form forms[2][4][3] = {LP_X86_SIGNS(ps), LP_X86_SIGNS(pd)};
#undef LP_X86_SIGNS
#undef LP_X86_ORDERS
    (this->*forms[doubles][imm()][instr_->variant])(d(), a(), b());
  }

  void set_if() {
    const Xbyak::Reg8 low = rd().cvt8();
    switch (static_cast<Condition>(instr_->variant)) {
#define LP_X86_CASE(name) \
  case Condition::name: set##name(low); break;
      LP_X86_CONDITIONS(LP_X86_CASE)
#undef LP_X86_CASE
    }
    movzx(rd(), low);
  }

  void move_if() {
    switch (static_cast<Condition>(instr_->variant)) {
#define LP_X86_CASE(name) \
  case Condition::name: return cmov##name(rd(), rb());
      LP_X86_CONDITIONS(LP_X86_CASE)
#undef LP_X86_CASE
    }
  }

  void jump_if(Condition condition, BlockId target) {
    switch (condition) {
#define LP_X86_CASE(name)                                     \
  case Condition::name:                                       \
    if (listing_) list(fmt::format("j" #name " {}", target)); \
    return j##name(labels_[target].label, reach(target));
      LP_X86_CONDITIONS(LP_X86_CASE)
#undef LP_X86_CASE
    }
  }

  void enter_routine() {
    RegSet written = bit(abi::frame);
    for (const Block& block : allocated_.blocks) {
      for (const MachineInstr& instr : block.code) written |= bit(instr.dst);
    }
    for (const Reg reg : SetBits(written & abi::preserved)) pushed_.push_back(reg);
    if (pushed_.size() % 2 == 0) pushed_.push_back(abi::frame);  // Calls need the stack aligned to 16 bytes.
    for (const Reg reg : pushed_) push(whole(reg));
    lea(whole(abi::frame), ptr[whole(abi::arguments[Routine::max_arguments]) + allocated_.slot_bytes]);
    if (!allocated_.suspends) return;
    Xbyak::Label start;
    mov(rax, resume_point());
    test(rax, rax);
    jz(start);
    mov(resume_point(), 0);
    jmp(rax);
    L(start);
  }

  Xbyak::Address resume_point() const { return qword[whole(abi::frame) - allocated_.slot_bytes]; }

  /// As at a call, every live value is in the frame.
  void suspend_routine() {
    Xbyak::Label resume;
    lea(rax, ptr[rip + resume]);
    mov(resume_point(), rax);
    leave_routine();
    L(resume);
  }

  void leave_routine() {
    std::for_each(pushed_.rbegin(), pushed_.rend(), [&](Reg reg) { pop(whole(reg)); });
    vzeroupper();
    ret();
  }

  struct BlockLabel {
    Xbyak::Label label;
    bool is_placed = false;
  };

  bool avx512_;
  const Allocated& allocated_;
  std::vector<BlockLabel> labels_;
  std::string* listing_;
  std::vector<Reg> pushed_;
  const MachineInstr* instr_ = nullptr;
  Xbyak::Reg register_operand_;
  Xbyak::Address memory_operand_{0};
};

}  // namespace

std::vector<std::byte> encode(const Selected& selected, const Allocated& allocated, const std::vector<BlockId>& order,
                              std::string* listing) {
  const size_t instruction_room = allocated.suspends ? 32 : 15;
  constexpr size_t frame_room = 96;
  size_t room = selected.pool.size() + frame_room;
  for (const BlockId id : order) room += instruction_room * (allocated.blocks[id].code.size() + 1);
  std::vector<std::byte> bytes(room);
  bytes.resize(Encoder(bytes, selected.isa, allocated, listing).run(selected.pool, order));
  return bytes;
}

}  // namespace lp::jit::x86
