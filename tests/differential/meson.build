differential_test = executable('differential_test',
  'draw_test.cpp', 'folder_test.cpp', 'operations.cpp', 'random_shader.cpp', 'shader_test.cpp', 'trials.cpp',
  dependencies: gl_test_dep, build_by_default: false)
test('differential', differential_test, protocol: 'gtest', depends: vendor_libraries, timeout: 300)
