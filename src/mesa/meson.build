# Each folder adds its files to these.
mesa_sources = []
mesa_tables = []

subdir('api')
subdir('context')
subdir('state')
subdir('buffer')
subdir('vertex')
subdir('draw')
subdir('query')
subdir('feedback')
subdir('formats')
subdir('pixel')
subdir('texture')
subdir('framebuffer')
subdir('program')
subdir('state_tracker')
subdir('legacy/assembly')
subdir('legacy/fixed')
subdir('legacy/immediate')
subdir('legacy/raster')
subdir('legacy/list')
subdir('legacy/attrib')
subdir('legacy/es1')
subdir('legacy/eval')
subdir('legacy/select')

fs = import('fs')
generated_headers = ['registry.h', 'registry_enums.h']
generated_sources = ['registry.cpp']
foreach table : mesa_tables
  generated_headers += fs.stem(table) + '_api.h'
  generated_sources += fs.stem(table) + '_api.cpp'
endforeach
mesa_generated = custom_target('gl_api',
  input: mesa_tables,
  output: generated_headers + generated_sources,
  command: [python, '-B', api_generator, '--registry', gl_xml, '--out', '@OUTDIR@', '@INPUT@'],
  depend_files: api_generator_modules)

mesa_needs = [pipe_dep, lower_dep]
mesa_dep = declare_dependency(
  dependencies: mesa_needs,
  sources: mesa_generated[1], # What mesa/gl.h includes.
  link_with: static_library('mesa', mesa_sources, mesa_generated, dependencies: mesa_needs,
    implicit_include_directories: false))
