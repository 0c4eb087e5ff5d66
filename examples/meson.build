scene_example = executable('lanepipe-scene',
  'scene/main.cpp', 'scene/scene.cpp', 'scene/shapes.cpp',
  dependencies: [dependency('egl'), dependency('opengl'), dependency('glm'), dependency('libpng')],
  cpp_args: '-DGL_GLEXT_PROTOTYPES', build_by_default: false)
