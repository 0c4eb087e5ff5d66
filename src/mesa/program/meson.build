mesa_sources += files(
  'binary.cpp', 'bind.cpp', 'compile.cpp', 'executable.cpp', 'link.cpp', 'linked_program.cpp', 'named_strings.cpp',
  'objects.cpp', 'pipelines.cpp', 'queries.cpp', 'reflection.cpp', 'resources.cpp', 'subroutines.cpp', 'type_enum.cpp',
  'uniforms.cpp')
mesa_tables += files('program.api')
