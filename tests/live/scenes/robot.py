"""A MuJoCo arm with shadows, reflections and 4x multisampling. With --numba, numba's LLVM is loaded and used first."""

import sys

import numpy

if "--numba" in sys.argv:
    import numba
    assert numba.njit(lambda values: values.sum())(numpy.arange(5)) == 10

import mujoco
from OpenGL import GL
from PIL import Image

MODEL = """<mujoco>
  <visual><global offwidth="640" offheight="480"/></visual>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".4 .6 .8" rgb2="0 0 .1" width="64" height="64"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1=".2 .3 .4" rgb2=".3 .4 .5" width="256" height="256"/>
    <material name="floor" texture="tiles" texrepeat="6 6" reflectance=".2"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-1 1 -3"/>
    <camera name="view" pos="1.1 -1.3 .9" xyaxes=".8 .6 0 -.2 .27 .94"/>
    <geom type="plane" size="3 3 .1" material="floor"/>
    <geom type="cylinder" size=".18 .05" pos="0 0 .05" rgba=".7 .7 .7 1"/>
    <geom type="capsule" fromto="0 0 .1 -.1 0 .6" size=".06" rgba="1 .5 .1 1"/>
    <geom type="capsule" fromto="-.1 0 .6 .4 0 .7" size=".05" rgba="1 .5 .1 1"/>
    <geom type="capsule" fromto=".4 0 .7 .5 0 .4" size=".035" rgba=".9 .9 .9 1"/>
    <geom type="box" size=".08 .08 .08" pos=".5 0 .08" euler="0 0 25" rgba=".8 .1 .2 1"/>
    <geom type="sphere" size=".12" pos="0 -.45 .12" rgba=".2 .8 .4 .6"/>
  </worldbody>
</mujoco>"""

model = mujoco.MjModel.from_xml_string(MODEL)
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
with mujoco.Renderer(model, 480, 640) as renderer:
    renderer.update_scene(data, "view")
    Image.fromarray(renderer.render()).save(sys.argv[1])
    print("renderer:", GL.glGetString(GL.GL_RENDERER).decode())
