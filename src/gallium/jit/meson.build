jit_sources = files(
  'builder.cpp', 'recording.cpp', 'routine.cpp', 'value.cpp',
  'ir/evaluate.cpp', 'ir/expand.cpp', 'ir/graph.cpp', 'ir/ir.cpp', 'ir/lower.cpp', 'ir/schedule.cpp', 'ir/simplify.cpp',
  'portable/interpreter.cpp',
  'x86/cpu.cpp')

jit_dep = declare_dependency(
  dependencies: util_dep,
  link_with: static_library('jit', jit_sources, dependencies: util_dep))
