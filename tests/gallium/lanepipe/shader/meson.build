shader_test = executable('shader_test', 'math_test.cpp', 'translate_test.cpp',
  dependencies: [shader_dep, gtest_dep], build_by_default: false)
test('shader', shader_test, protocol: 'gtest')
