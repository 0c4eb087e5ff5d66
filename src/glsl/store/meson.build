glsl_store_sources = files('binary.cpp', 'build.cpp', 'reader.cpp', 'recipe.cpp', 'writer.cpp')

glsl_store_sources += custom_target('compiler_id',
  input: ['../../util/bytes.h', '../../util/bytes.cpp'], output: 'compiler_id.cpp', depfile: 'compiler_id.d',
  command: [source_hash, '--header', 'glsl/store/serialize.h', '--name', 'lp::glsl::compiler_id',
    '@CURRENT_SOURCE_DIR@/..', '@INPUT@'])
