jit_sources = files(
  'atomic.cpp', 'builder.cpp', 'locality.cpp', 'native_routine.cpp', 'recording.cpp', 'routine.cpp', 'value.cpp',
  'ir/graph.cpp', 'ir/ir.cpp', 'ir/lower.cpp', 'ir/lower_loop.cpp', 'ir/schedule.cpp', 'ir/simplify.cpp',
  'x86/allocate.cpp', 'x86/compile.cpp', 'x86/cpu.cpp', 'x86/domains.cpp', 'x86/encode.cpp', 'x86/expand.cpp',
  'x86/layout.cpp',
  'x86/liveness.cpp', 'x86/machine.cpp', 'x86/moves.cpp', 'x86/pool.cpp', 'x86/registers.cpp', 'x86/select.cpp',
  'x86/select_mask.cpp', 'x86/select_memory.cpp', 'x86/select_scalar.cpp', 'x86/select_vector.cpp', 'x86/selection.cpp',
  'x86/slots.cpp')

cpp.has_header('xbyak/xbyak.h', required: true)

# The interpreter is loops over lanes. With these flags GCC's -O2 vectorises them, and no result changes.
interpreter_lib = static_library('interpreter', 'ir/evaluate.cpp', 'portable/interpreter.cpp', dependencies: util_dep,
  cpp_args: cpp.get_supported_arguments('-fvect-cost-model=cheap', '-fno-trapping-math'))

jit_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('jit', jit_sources, objects: interpreter_lib.extract_all_objects(recursive: false),
    dependencies: util_dep))
