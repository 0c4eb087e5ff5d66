mesa_sources += files('commands.cpp', 'compiler.cpp', 'draws.cpp', 'mesh.cpp', 'vertex_recorder.cpp')
mesa_tables += files('list.api')
