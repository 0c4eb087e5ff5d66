texel_rig = static_library('texel_rig', 'rig.cpp', dependencies: [texel_dep, gtest_dep], build_by_default: false)

texel_test = executable('texel_test', 'codec_test.cpp', 'image_unit_test.cpp', 'reference_sampler.cpp',
  'sampler_test.cpp', 'vertex_fetch_test.cpp', '../memory/storage_test.cpp',
  link_with: texel_rig, dependencies: [memory_dep, texel_dep, gtest_dep], build_by_default: false)
test('texel', texel_test, protocol: 'gtest', timeout: 120)

sampler_benchmark = executable('sampler_benchmark', 'sampler_benchmark.cpp', link_with: texel_rig,
  dependencies: [texel_dep, dependency('benchmark')], include_directories: include_directories('../../..'),
  build_by_default: false)
benchmark('sampler', sampler_benchmark, timeout: 600)
