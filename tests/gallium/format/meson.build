format_test = executable('format_test', 'compressed_test.cpp', 'numeric_test.cpp', 'pack_test.cpp',
  dependencies: [format_dep, gtest_dep], build_by_default: false)
test('format', format_test, protocol: 'gtest')
