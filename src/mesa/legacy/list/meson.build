mesa_sources += files('bounds.cpp', 'commands.cpp', 'compiler.cpp', 'draws.cpp', 'mesh.cpp', 'vertex_recorder.cpp')
mesa_tables += files('list.api')
