glsl_store_sources = files('binary.cpp', 'build.cpp', 'reader.cpp', 'recipe.cpp', 'writer.cpp')

glsl_store_sources += custom_target('compiler_id',
  input: ['compiler_id.py', '../../util/bytes.h', '../../util/bytes.cpp'],
  output: 'compiler_id.cpp', depfile: 'compiler_id.d',
  command: [python, '-B', '@INPUT0@', '--out', '@OUTPUT@', '--depfile', '@DEPFILE@',
    '--folder', '@CURRENT_SOURCE_DIR@/..', '@INPUT1@', '@INPUT2@'])
