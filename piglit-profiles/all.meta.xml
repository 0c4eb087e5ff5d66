<?xml version="1.0" encoding="utf-8"?>
<PiglitMetaProfile>
  <Profile>quick_gl</Profile>
  <Profile>quick_shader</Profile>
  <Profile>glslparser</Profile>
</PiglitMetaProfile>
