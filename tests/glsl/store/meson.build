store_test = executable('store_test', 'store_test.cpp', dependencies: [lower_dep, gtest_dep], build_by_default: false)
test('store', store_test, protocol: 'gtest', timeout: 120)
