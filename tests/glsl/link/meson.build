link_test = executable('link_test', 'link_test.cpp', dependencies: [glsl_dep, gtest_dep], build_by_default: false)
test('link', link_test, protocol: 'gtest')
