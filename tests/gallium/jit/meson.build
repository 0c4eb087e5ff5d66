jit_test = executable('jit_test', 'back_end_test.cpp', 'control_flow_test.cpp', 'cooperation_test.cpp',
  'routine_test.cpp', 'ir/lower_test.cpp',
  dependencies: [jit_dep, gtest_dep], build_by_default: false)
test('jit', jit_test, protocol: 'gtest', timeout: 120)

benchmark('jit', executable('jit_benchmark', 'jit_benchmark.cpp',
  dependencies: [jit_dep, dependency('benchmark')], build_by_default: false))
