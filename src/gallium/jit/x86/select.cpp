// Walks the lane IR, and selects what steers control.

#include <utility>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/x86/passes.h"
#include "gallium/jit/x86/selection.h"

namespace lp::jit::x86 {
namespace {

using M = Mnemonic;

class Walk {
 public:
  explicit Walk(const Function& function) : s_(function) {}

  Selected run() && {
    for (Id id = 1; id < s_.function().size(); ++id) {
      const Instr& instr = s_[id];
      s_.start(id);
      switch (instr.role()) {
        case Role::leaf: leaf(id); break;
        case Role::lanewise:
        case Role::pure: compute(id); break;
        case Role::read: select_read(s_, id); break;
        case Role::effect: perform(id); break;
        case Role::control: control(id); break;
      }
    }
    return std::move(s_).finish();
  }

 private:
  void leaf(Id id) {
    if (s_[id].op == Op::argument)
      s_.set_scalar(id, s_.emit_scalar({.op = M::argument, .imm = abi::arguments[s_[id].imm]}));
  }

  void compute(Id id) {
    const Instr& instr = s_[id];
    if (s_.domain(id) != Domain::vector) s_.set_scalar(id, select_scalar(s_, instr));
    if (s_.domain(id) == Domain::scalar) return;
    for (unsigned part = 0; part < s_.parts(id); ++part) {
      s_.set_vector(id, instr.type == Type::boolean ? select_mask(s_, instr) : select_vector(s_, instr, part), part);
    }
  }

  void perform(Id id) {
    const Instr& instr = s_[id];
    if (instr.op == Op::call_argument) {
      add_pass(abi::arguments[instr.imm], s_.scalar(instr.args[0]));
    } else if (instr.op == Op::call) {
      add_pass(abi::callee, s_.scalar(instr.args[0]));
      flush_passes();
      s_.set_scalar(id, s_.emit_scalar({.op = M::call}));
    } else if (instr.op == Op::barrier) {
      mark(M::suspend);
    } else {
      select_write(s_, instr);
    }
  }

  void add_pass(Reg to, Reg from) { passes_.push_back({.op = M::pass, .dst = to, .a = from}); }

  /// Passes act all at once, so nothing may come between them and the instruction that they belong to.
  void flush_passes() {
    for (const MachineInstr& pass : passes_) s_.emit_effect(pass);
    passes_.clear();
  }

  void mark(M op) {
    flush_passes();
    s_.emit_effect({.op = op});
  }

  void pass(Id phi, Id value) {
    for (unsigned part = 0; part < s_.parts(phi); ++part) {
      const Reg source = s_.domain(phi) == Domain::scalar ? s_.scalar(value) : s_.vector(value, part);
      add_pass(s_.phi(phi, part), source);
    }
  }

  void open_arm(const MachineInstr& opener) {
    flush_passes();
    s_.emit_effect(opener);
    s_.open_arm(static_cast<Likelihood>(opener.imm) == Likelihood::rare);
  }

  void begin_if(const Instr& instr) {
    const Condition condition = select_condition(s_, instr.args[0]);
    open_arm({.op = M::begin_if, .variant = static_cast<uint8_t>(condition), .imm = instr.mode});
  }

  void control(Id id) {
    const Instr& instr = s_[id];
    switch (instr.op) {
      case Op::pass: return pass(instr.args[0], instr.args[1]);
      case Op::phi:
        for (unsigned part = 0; part < s_.parts(id); ++part) s_.emit_effect({.op = M::phi, .dst = s_.phi(id, part)});
        return;
      case Op::begin_if: return begin_if(instr);
      case Op::begin_else: s_.close_arm(); return open_arm({.op = M::begin_else, .imm = instr.mode});
      case Op::end_if: s_.close_arm(); return mark(M::end_if);
      case Op::begin_loop: s_.open_loop(); return mark(M::begin_loop);
      case Op::end_loop: s_.close_loop(); return mark(M::end_loop);
      case Op::break_loop: return mark(M::break_loop);
      case Op::continue_loop: return mark(M::continue_loop);
      default: add_pass(abi::result, s_.scalar(instr.args[0])); return mark(M::ret);
    }
  }

  Selection s_;
  std::vector<MachineInstr> passes_;
};

}  // namespace

Selected select(const Function& function) { return Walk(function).run(); }

}  // namespace lp::jit::x86
