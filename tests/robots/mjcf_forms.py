"""An MJCF, with the files that it includes, that has every way to give a frame, a joint and a shape."""

EVERY_FORM = {
    "robot.xml": """<mujoco>
  <!-- degrees -- and no inertials -->
  <compiler eulerseq="zYx"/>
  <include file="parts/classes.xml"/>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body name="trunk" pos="1 2 3" euler="0 0 40" childclass="limb">
      <joint type="free" class="main" limited="false"/>
      <geom type="box" size="0.1 0.15 0.1" euler="10 20 30" mass="9"/>
      <frame pos="0 0.1 -0.1" euler="5 0 0"><include file="parts/left.xml"/></frame>
      <frame childclass="stiff" pos="0 -0.1 -0.1">
        <body name="right_thigh" axisangle="0 2 0 -10">
          <joint name="right_roll" axis="1 0 0"/>
          <joint name="right_pitch" pos="0 0 0.02" limited="false"/>
          <geom fromto="0 0 0 0 0 -0.4"/>
          <body name="right_shin" pos="0 0 -0.4" xyaxes="1 0 -0.17 0.1 1 0">
            <frame pos="0.01 0 0" euler="20 0 0"><joint name="right_knee" class="knee"/></frame>
            <body name="right_foot" pos="0 0 -0.4" zaxis="0.01 0 1">
              <joint name="right_ankle"/>
              <geom class="plate" size="0.12"/>
            </body>
          </body>
        </body>
      </frame>
      <body name="mast" pos="0 0 0.2" quat="0 2 0 0">
        <joint name="lift" type="slide" axis="0 0 3" range="0 0.2" ref="0.05"/>
        <geom type="ellipsoid" size="0.02 0.03 0.04" contype="0" conaffinity="0"/>
        <geom type="cylinder" size="0.02 0.1" contype="0" conaffinity="0" density="300"/>
        <body name="lamp" zaxis="0 0 -1"><geom type="box" fromto="0 0 0 0.1 0.05 0.02"/></body>
      </body>
    </body>
  </worldbody>
</mujoco>""",
    "parts/classes.xml": """<mujoco><default>
  <joint range="-100 100"/>
  <default class="limb">
    <joint axis="0 1 0"/>
    <geom type="capsule" size="0.03 0.05"/>
    <default class="stiff"><joint range="-20 30"/></default>
    <default class="knee"><joint ref="15" range="0 150" pos="0.02 0 0"/></default>
    <default class="plate"><geom type="box" size="0.1 0.04 0.01" pos="0.03 0 -0.05" euler="3 0 0"/></default>
  </default>
</default></mujoco>""",
    "parts/left.xml": """<mujocoinclude><body name="left_thigh" quat="3 0 0.1 0">
  <joint name="left_pitch"/>
  <geom size="0.04"/>
  <body name="left_shin" pos="0 0 -0.4">
    <joint name="left_knee" class="knee"/>
    <geom fromto="0 0 -0.3 0 0 0"/>
    <body name="left_foot" pos="0 0 -0.4"><joint name="left_ankle"/><geom class="plate"/></body>
  </body>
</body></mujocoinclude>""",
}
