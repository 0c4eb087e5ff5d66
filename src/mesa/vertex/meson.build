mesa_sources += files('element.cpp', 'vertex_array.cpp')
mesa_tables += files('vertex.api')
