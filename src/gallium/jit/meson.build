jit_sources = files(
  'builder.cpp', 'native_routine.cpp', 'recording.cpp', 'routine.cpp', 'value.cpp',
  'ir/evaluate.cpp', 'ir/expand.cpp', 'ir/graph.cpp', 'ir/ir.cpp', 'ir/lower.cpp', 'ir/schedule.cpp', 'ir/simplify.cpp',
  'ir/weave.cpp', 'portable/interpreter.cpp',
  'x86/allocate.cpp', 'x86/compile.cpp', 'x86/cpu.cpp', 'x86/domains.cpp', 'x86/encode.cpp', 'x86/layout.cpp',
  'x86/liveness.cpp', 'x86/machine.cpp', 'x86/moves.cpp', 'x86/pool.cpp', 'x86/registers.cpp', 'x86/select.cpp',
  'x86/select_mask.cpp', 'x86/select_memory.cpp', 'x86/select_scalar.cpp', 'x86/select_vector.cpp', 'x86/selection.cpp',
  'x86/slots.cpp')

cpp.has_header('xbyak/xbyak.h', required: true)

jit_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('jit', jit_sources, dependencies: util_dep))
