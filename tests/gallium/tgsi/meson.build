tgsi_test = executable('tgsi_test', 'tgsi_test.cpp', dependencies: [tgsi_dep, gtest_dep], build_by_default: false)
test('tgsi', tgsi_test, protocol: 'gtest')
