shader_dep = declare_dependency(dependencies: texel_dep)
