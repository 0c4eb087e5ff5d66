mesa_sources += files(
  'binary.cpp', 'bind.cpp', 'compile.cpp', 'executable.cpp', 'link.cpp', 'linked_program.cpp', 'objects.cpp', 'queries.cpp',
  'reflection.cpp', 'type_enum.cpp', 'uniforms.cpp')
mesa_tables += files('program.api')
