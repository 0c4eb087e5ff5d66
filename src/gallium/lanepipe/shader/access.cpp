#include "gallium/lanepipe/shader/access.h"

#include "gallium/lanepipe/memory/storage.h"
#include "gallium/lanepipe/texel/image_unit.h"

namespace lp::driver {

using jit::Atomic;
using jit::U32;
using tgsi::Op;

namespace {

Atomic atomic_of(Op op) {
  switch (op) {
    case Op::atom_add: return Atomic::add;
    case Op::atom_imin: return Atomic::smin;
    case Op::atom_imax: return Atomic::smax;
    case Op::atom_umin: return Atomic::umin;
    case Op::atom_umax: return Atomic::umax;
    case Op::atom_and: return Atomic::bit_and;
    case Op::atom_or: return Atomic::bit_or;
    case Op::atom_xor: return Atomic::bit_xor;
    case Op::atom_exchange: return Atomic::exchange;
    case Op::atom_fadd: return Atomic::fadd;
    case Op::atom_fmin: return Atomic::fmin;
    case Op::atom_fmax: return Atomic::fmax;
    case Op::atom_fcas: return Atomic::fcompare_exchange;
    default: return Atomic::compare_exchange;
  }
}

class Access {
 public:
  Access(const tgsi::Shader& shader, const tgsi::Instruction& instruction, ReadRegister read, jit::Bool live)
      : op_(instruction.op), mask_(instruction.dst.mask), live_(live) {
    for (unsigned source = tgsi::mem_address; source <= tgsi::mem_expected; ++source) {
      for (const unsigned component : SetBits(tgsi::operand_components(shader, instruction, source, mask_))) {
        sources_[source][component] = read_source(instruction.src[source], component, read).u();
      }
    }
  }

  Components on(const Storage& storage) const {
    const U32 offset = sources_[tgsi::mem_address][0];
    switch (op_) {
      case Op::load: return storage.load(offset, mask_);
      case Op::store: storage.store(offset, sources_[tgsi::mem_value], mask_, live_); return {};
      case Op::resq: return {storage.size()};
      default: return repeated(storage.atomic(offset, atomic(), live_));
    }
  }

  Components on(const ImageUnit& image) const {
    const Components& address = sources_[tgsi::mem_address];
    const ImagePosition position{{address[0], address[1], address[2]}, sources_[tgsi::mem_sample][0]};
    switch (op_) {
      case Op::load: return image.load(position);
      case Op::store: image.store(position, sources_[tgsi::mem_value], live_); return {};
      case Op::resq: {
        const Components size = image.size();
        return {size[0], size[1], size[2], image.samples()};
      }
      default: return repeated(image.atomic(position, atomic(), live_));
    }
  }

 private:
  jit::AtomicOperation atomic() const {
    return {atomic_of(op_), sources_[tgsi::mem_value][0], sources_[tgsi::mem_expected][0]};
  }
  static Components repeated(U32 word) { return {word, word, word, word}; }

  Op op_;
  tgsi::ComponentMask mask_;
  jit::Bool live_;
  std::array<Components, tgsi::mem_expected + 1> sources_;
};

}  // namespace

Words emit_access(jit::Builder& b, const tgsi::Shader& shader, const tgsi::ShaderInfo& info,
                  const tgsi::Instruction& instruction, ShaderIo& io, ReadRegister read, jit::Bool live) {
  const Access access(shader, instruction, read, live);
  const tgsi::Register& resource = instruction.src[tgsi::mem_resource].reg;
  Components result;
  if (resource.file == tgsi::File::shared) {
    result = access.on(Storage::shared(b, io.shared_memory(), shader.properties.shared_size));
  } else if (resource.file == tgsi::File::storage) {
    const bool unchanging = !info.has_side_effects() && !shader.storage_buffers[resource.index].coherent;
    result = access.on(Storage::buffer(b, io.storage_descriptor(resource.index), unchanging));
  } else if (const ImageKey* key = io.image_key(resource.index)) {
    result = access.on(ImageUnit(b, *key, io.image_descriptor(resource.index)));
  }
  return {result[0], result[1], result[2], result[3]};
}

}  // namespace lp::driver
