store_test = executable('store_test', 'store_test.cpp', dependencies: [lower_dep, gtest_dep], build_by_default: false)
test('store', store_test, protocol: 'gtest', timeout: 120)

cache_benchmark = executable('cache_benchmark', 'cache_benchmark.cpp', dependencies: [lower_dep, dependency('benchmark')],
  include_directories: include_directories('../..'), build_by_default: false)
benchmark('cache', cache_benchmark, timeout: 600)
