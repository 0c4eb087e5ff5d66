glsl_test_sources = files(
  'bounds_test.cpp', 'compiling.cpp', 'ir_test.cpp',
  'builtins/functions_test.cpp', 'builtins/variables_test.cpp',
  'semantic/constants_test.cpp', 'semantic/modern_test.cpp', 'semantic/rules_test.cpp',
  'syntax/parser_test.cpp', 'syntax/preprocessor_test.cpp')

glsl_test = executable('glsl_test', glsl_test_sources, dependencies: [glsl_dep, gtest_dep], build_by_default: false)
test('glsl', glsl_test, protocol: 'gtest', timeout: 120)
