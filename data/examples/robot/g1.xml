<mujoco>
<compiler angle="radian"/>
<worldbody>
<body name="base" pos="0 0 1">
<freejoint/>
<inertial pos="0 0 0" mass="20" diaginertia="0.01 0.01 0.01"/>
<body name="left_hip_pitch_link" pos="0 0.0645 -0.103">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_hip_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="left_hip_roll_link" pos="0 0.052 -0.03">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_hip_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="left_hip_yaw_link" pos="0.025 0 -0.124">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_hip_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
<body name="left_knee_link" pos="-0.025 0 -0.19">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_knee_joint" axis="0 1 0" range="-0.087 2.88"/>
<body name="left_ankle_pitch_link" pos="0 0 -0.3">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.873 0.524"/>
<body name="left_ankle_roll_link" pos="0 0 -0.018">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.262 0.262"/>
<geom size="0.005" pos="-0.05 0.025 -0.03"/>
<geom size="0.005" pos="-0.05 -0.025 -0.03"/>
<geom size="0.005" pos="0.12 0.03 -0.03"/>
<geom size="0.005" pos="0.12 -0.03 -0.03"/>
</body>
</body>
</body>
</body>
</body>
</body>
<body name="right_hip_pitch_link" pos="0 -0.0645 -0.103">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_hip_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="right_hip_roll_link" pos="0 -0.052 -0.03">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_hip_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="right_hip_yaw_link" pos="0.025 0 -0.124">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_hip_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
<body name="right_knee_link" pos="-0.025 0 -0.19">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_knee_joint" axis="0 1 0" range="-0.087 2.88"/>
<body name="right_ankle_pitch_link" pos="0 0 -0.3">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.873 0.524"/>
<body name="right_ankle_roll_link" pos="0 0 -0.018">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.262 0.262"/>
<geom size="0.005" pos="-0.05 0.025 -0.03"/>
<geom size="0.005" pos="-0.05 -0.025 -0.03"/>
<geom size="0.005" pos="0.12 0.03 -0.03"/>
<geom size="0.005" pos="0.12 -0.03 -0.03"/>
</body>
</body>
</body>
</body>
</body>
</body>
<body name="waist_yaw_link" pos="0 0 0.02">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="waist_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
<body name="waist_roll_link" pos="0 0 0.02">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="waist_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="waist_pitch_link" pos="0 0 0.02">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="waist_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="left_shoulder_pitch_link" pos="0 0.1 0.24">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_shoulder_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="left_shoulder_roll_link" pos="0 0.04 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_shoulder_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="left_shoulder_yaw_link" pos="0 0 -0.1">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_shoulder_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
<body name="left_elbow_link" pos="0 0 -0.08">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_elbow_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="left_wrist_roll_link" pos="0.1 0 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_wrist_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="left_wrist_pitch_link" pos="0.04 0 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_wrist_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="left_wrist_yaw_link" pos="0.05 0 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="left_wrist_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
</body>
</body>
</body>
</body>
</body>
</body>
</body>
<body name="right_shoulder_pitch_link" pos="0 -0.1 0.24">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_shoulder_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="right_shoulder_roll_link" pos="0 -0.04 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_shoulder_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="right_shoulder_yaw_link" pos="0 0 -0.1">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_shoulder_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
<body name="right_elbow_link" pos="0 0 -0.08">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_elbow_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="right_wrist_roll_link" pos="0.1 0 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_wrist_roll_joint" axis="1 0 0" range="-2.5 2.5"/>
<body name="right_wrist_pitch_link" pos="0.04 0 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_wrist_pitch_joint" axis="0 1 0" range="-2.5 2.5"/>
<body name="right_wrist_yaw_link" pos="0.05 0 0">
<inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
<joint name="right_wrist_yaw_joint" axis="0 0 1" range="-2.5 2.5"/>
</body>
</body>
</body>
</body>
</body>
</body>
</body>
</body>
</body>
</body>
</body>
</worldbody>
</mujoco>
