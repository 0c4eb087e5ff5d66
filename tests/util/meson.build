util_test = executable('util_test', 'arena_test.cpp', 'bytes_test.cpp', 'disk_cache_test.cpp', 'options_test.cpp',
  dependencies: [util_dep, gtest_dep], build_by_default: false)
test('util', util_test, protocol: 'gtest')
