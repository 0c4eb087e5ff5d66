"""Rings and spheres in Blender's Eevee, with shadows, ambient occlusion and reflections."""

import math
import sys

import bpy
import gpu


def paint(color, metallic=0.0, roughness=0.3):
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Metallic"].default_value = metallic
    inputs["Roughness"].default_value = roughness
    bpy.context.object.data.materials.append(material)
    bpy.ops.object.shade_smooth()


bpy.data.objects.remove(bpy.data.objects["Cube"])
bpy.ops.mesh.primitive_plane_add(size=40, location=(0, 0, -1))
paint((0.25, 0.3, 0.35), roughness=0.15)
bpy.ops.mesh.primitive_torus_add(major_radius=1.2, minor_radius=0.35, location=(0, 0, 0.5), rotation=(1.3, 0, 0.4))
paint((1, 0.7, 0.25), metallic=0.8)
for index, color in enumerate([(0.8, 0.05, 0.05), (0.05, 0.6, 0.15), (0.05, 0.15, 0.8)]):
    angle = 2.1 * index - 1.7
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.6, location=(2.2 * math.cos(angle), 2.2 * math.sin(angle), -0.4))
    paint(color)

scene = bpy.context.scene
scene.render.engine = "BLENDER_EEVEE"
scene.render.resolution_x, scene.render.resolution_y = 640, 400
scene.eevee.taa_render_samples = 8
scene.eevee.use_gtao = scene.eevee.use_ssr = True
scene.render.filepath = sys.argv[-1]
bpy.ops.render.render(write_still=True)
print("renderer:", gpu.platform.renderer_get(), flush=True)
bpy.ops.wm.quit_blender()
