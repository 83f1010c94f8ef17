<?xml version="1.0"?>
<!-- A TIAGo-like robot made of primitives, in metres, kilograms and radians.
     Joint frames, limits and link masses are those of PAL Robotics' TIAGo and its parallel gripper.
     Shapes and inertias are this project's approximations. The base does not drive. -->
<robot name="tiago_like">
  <material name="white"><color rgba="0.95 0.95 0.95 1"/></material>
  <material name="dark"><color rgba="0.17 0.18 0.2 1"/></material>
  <material name="grey"><color rgba="0.55 0.57 0.6 1"/></material>
  <material name="orange"><color rgba="0.95 0.5 0.1 1"/></material>

  <link name="base">
    <inertial><origin xyz="0 0 0"/><mass value="30"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.16"/><geometry><cylinder radius="0.27" length="0.24"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0 0 0.16"/><geometry><cylinder radius="0.27" length="0.24"/></geometry></collision>
    <visual><origin xyz="0 0 0.045"/><geometry><cylinder radius="0.274" length="0.05"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0 0 0.29"/><geometry><cylinder radius="0.25" length="0.02"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-0.062 0 0.55"/><geometry><box size="0.18 0.2 0.5"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="-0.062 0 0.55"/><geometry><box size="0.18 0.2 0.5"/></geometry></collision>
  </link>

  <joint name="torso_lift" type="prismatic">
    <parent link="base"/><child link="torso"/><origin xyz="-0.062 0 0.8885" rpy="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="0" upper="0.35" effort="2000" velocity="0.07"/>
  </joint>
  <link name="torso">
    <inertial><origin xyz="0 0 0"/><mass value="6.93"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.24"/><geometry><box size="0.22 0.26 0.46"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0 0 -0.24"/><geometry><box size="0.22 0.26 0.46"/></geometry></collision>
    <visual><origin xyz="-0.025 0 -0.055"/><geometry><box size="0.23 0.28 0.1"/></geometry><material name="white"/></visual>
    <collision><origin xyz="-0.025 0 -0.055"/><geometry><box size="0.23 0.28 0.1"/></geometry></collision>
    <visual><origin xyz="0.13 0 -0.055"/><geometry><box size="0.08 0.14 0.1"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0.13 0 -0.055"/><geometry><box size="0.08 0.14 0.1"/></geometry></collision>
    <visual><origin xyz="0.17 0 -0.055"/><geometry><cylinder radius="0.07" length="0.1"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0.17 0 -0.055"/><geometry><cylinder radius="0.07" length="0.1"/></geometry></collision>
    <visual><origin xyz="-0.025 0 0"/><geometry><box size="0.2 0.24 0.01"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="-0.025 0 -0.085"/><geometry><box size="0.234 0.284 0.014"/></geometry><material name="orange"/></visual>
    <visual><origin xyz="0.17 0 -0.085"/><geometry><cylinder radius="0.072" length="0.014"/></geometry><material name="orange"/></visual>
  </link>

  <joint name="arm_1" type="revolute">
    <parent link="torso"/><child link="arm_1"/><origin xyz="0.15505 0.014 -0.151" rpy="0 0 -1.5708"/>
    <axis xyz="0 0 1"/><limit lower="0" upper="2.749" effort="39" velocity="2.7"/>
  </joint>
  <link name="arm_1">
    <inertial><origin xyz="0.06 0 -0.02"/><mass value="2.08"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.01"/><geometry><cylinder radius="0.052" length="0.11"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 -0.01"/><geometry><cylinder radius="0.052" length="0.11"/></geometry></collision>
    <visual><origin xyz="0.0625 0.01 -0.031"/><geometry><box size="0.125 0.07 0.08"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0.0625 0.01 -0.031"/><geometry><box size="0.125 0.07 0.08"/></geometry></collision>
  </link>

  <joint name="arm_2" type="revolute">
    <parent link="arm_1"/><child link="arm_2"/><origin xyz="0.125 0.0165 -0.031" rpy="1.5708 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.571" upper="1.091" effort="39" velocity="3.66"/>
  </joint>
  <link name="arm_2">
    <inertial><origin xyz="0.03 0 0"/><mass value="1.79"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0"/><geometry><cylinder radius="0.052" length="0.115"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><cylinder radius="0.052" length="0.115"/></geometry></collision>
    <visual><origin xyz="0.05 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.045" length="0.09"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0.05 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.045" length="0.09"/></geometry></collision>
  </link>

  <joint name="arm_3" type="revolute">
    <parent link="arm_2"/><child link="arm_3"/><origin xyz="0.0895 0 0.0015" rpy="-1.5708 0 1.5708"/>
    <axis xyz="0 0 1"/><limit lower="-3.534" upper="1.571" effort="17.86" velocity="4.58"/>
  </joint>
  <link name="arm_3">
    <inertial><origin xyz="0 0 -0.11"/><mass value="2.28"/><inertia ixx="0.015" iyy="0.015" izz="0.015" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 -0.105"/><geometry><cylinder radius="0.047" length="0.19"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0 0 -0.105"/><geometry><cylinder radius="0.047" length="0.19"/></geometry></collision>
    <visual><origin xyz="0 0 -0.005"/><geometry><cylinder radius="0.049" length="0.015"/></geometry><material name="orange"/></visual>
  </link>

  <joint name="arm_4" type="revolute">
    <parent link="arm_3"/><child link="arm_4"/><origin xyz="-0.02 -0.027 -0.222" rpy="-1.5708 -1.5708 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.393" upper="2.356" effort="17.86" velocity="4.58"/>
  </joint>
  <link name="arm_4">
    <inertial><origin xyz="-0.08 0.02 0.027"/><mass value="1.89"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.027"/><geometry><cylinder radius="0.05" length="0.11"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.027"/><geometry><cylinder radius="0.05" length="0.11"/></geometry></collision>
    <visual><origin xyz="-0.087 0.02 0.027" rpy="0 1.5708 0"/><geometry><cylinder radius="0.043" length="0.15"/></geometry><material name="white"/></visual>
    <collision><origin xyz="-0.087 0.02 0.027" rpy="0 1.5708 0"/><geometry><cylinder radius="0.043" length="0.15"/></geometry></collision>
  </link>

  <joint name="arm_5" type="revolute">
    <parent link="arm_4"/><child link="arm_5"/><origin xyz="-0.162 0.02 0.027" rpy="0 -1.5708 0"/>
    <axis xyz="0 0 1"/><limit lower="-2.094" upper="2.094" effort="3" velocity="1.95"/>
  </joint>
  <link name="arm_5">
    <inertial><origin xyz="0 0 0.07"/><mass value="1.07"/><inertia ixx="0.005" iyy="0.005" izz="0.005" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.065"/><geometry><cylinder radius="0.038" length="0.13"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0 0 0.065"/><geometry><cylinder radius="0.038" length="0.13"/></geometry></collision>
    <visual><origin xyz="0 0 0.005"/><geometry><cylinder radius="0.044" length="0.015"/></geometry><material name="orange"/></visual>
  </link>

  <joint name="arm_6" type="revolute">
    <parent link="arm_5"/><child link="arm_6"/><origin xyz="0 0 0.15" rpy="0 -1.5708 -1.5708"/>
    <axis xyz="0 0 1"/><limit lower="-1.414" upper="1.414" effort="6.6" velocity="1.76"/>
  </joint>
  <link name="arm_6">
    <inertial><origin xyz="0 0 0"/><mass value="0.29"/><inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0"/><geometry><cylinder radius="0.036" length="0.082"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><cylinder radius="0.036" length="0.082"/></geometry></collision>
  </link>

  <joint name="arm_7" type="revolute">
    <parent link="arm_6"/><child link="arm_7"/><origin xyz="0 0 0" rpy="1.5708 0 1.5708"/>
    <axis xyz="0 0 1"/><limit lower="-2.094" upper="2.094" effort="6.6" velocity="1.76"/>
  </joint>
  <link name="arm_7">
    <inertial><origin xyz="0 0 0.04"/><mass value="0.06"/><inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.047"/><geometry><cylinder radius="0.03" length="0.06"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0 0 0.047"/><geometry><cylinder radius="0.03" length="0.06"/></geometry></collision>
  </link>

  <joint name="palm" type="fixed">
    <parent link="arm_7"/><child link="palm"/><origin xyz="0 0 0.0766" rpy="0 0 0"/>
  </joint>
  <link name="palm">
    <inertial><origin xyz="0 0 0.045"/><mass value="0.71"/><inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.045"/><geometry><box size="0.11 0.07 0.09"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.045"/><geometry><box size="0.11 0.07 0.09"/></geometry></collision>
  </link>

  <joint name="left_finger" type="prismatic">
    <parent link="palm"/><child link="left_finger"/><origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="1 0 0"/><limit lower="0" upper="0.045" effort="28" velocity="0.1"/>
  </joint>
  <link name="left_finger">
    <inertial><origin xyz="0.005 0 0.155"/><mass value="0.1"/><inertia ixx="0.0005" iyy="0.0005" izz="0.0005" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.005 0 0.155"/><geometry><box size="0.01 0.025 0.13"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="0.005 0 0.155"/><geometry><box size="0.01 0.025 0.13"/></geometry></collision>
  </link>

  <joint name="right_finger" type="prismatic">
    <parent link="palm"/><child link="right_finger"/><origin xyz="0 0 0" rpy="0 0 0"/>
    <axis xyz="-1 0 0"/><limit lower="0" upper="0.045" effort="28" velocity="0.1"/>
  </joint>
  <link name="right_finger">
    <inertial><origin xyz="-0.005 0 0.155"/><mass value="0.1"/><inertia ixx="0.0005" iyy="0.0005" izz="0.0005" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-0.005 0 0.155"/><geometry><box size="0.01 0.025 0.13"/></geometry><material name="grey"/></visual>
    <collision><origin xyz="-0.005 0 0.155"/><geometry><box size="0.01 0.025 0.13"/></geometry></collision>
  </link>

  <joint name="grasp_point" type="fixed">
    <parent link="palm"/><child link="grasp_point"/><origin xyz="0 0 0.205" rpy="0 0 0"/>
  </joint>
  <link name="grasp_point">
    <inertial><origin xyz="0 0 0"/><mass value="0"/><inertia ixx="0" iyy="0" izz="0" ixy="0" ixz="0" iyz="0"/></inertial>
  </link>

  <joint name="head_pan" type="revolute">
    <parent link="torso"/><child link="neck"/><origin xyz="0.182 0 0" rpy="0 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.309" upper="1.309" effort="5.2" velocity="3"/>
  </joint>
  <link name="neck">
    <inertial><origin xyz="0 0 0"/><mass value="0.62"/><inertia ixx="0.002" iyy="0.002" izz="0.002" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.045"/><geometry><cylinder radius="0.05" length="0.1"/></geometry><material name="dark"/></visual>
  </link>

  <joint name="head_tilt" type="revolute">
    <parent link="neck"/><child link="head"/><origin xyz="0.005 0 0.098" rpy="1.5708 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-1.047" upper="0.785" effort="2.77" velocity="3"/>
  </joint>
  <link name="head">
    <inertial><origin xyz="0.01 0.06 0"/><mass value="0.66"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0.01 0.06 0"/><geometry><box size="0.17 0.13 0.22"/></geometry><material name="white"/></visual>
    <collision><origin xyz="0.01 0.06 0"/><geometry><box size="0.17 0.13 0.31"/></geometry></collision>
    <visual><origin xyz="0.01 0.06 0.09" rpy="0 1.5708 0"/><geometry><cylinder radius="0.065" length="0.17"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.01 0.06 -0.09" rpy="0 1.5708 0"/><geometry><cylinder radius="0.065" length="0.17"/></geometry><material name="white"/></visual>
    <visual><origin xyz="0.094 0.07 0"/><geometry><box size="0.01 0.07 0.22"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.1 0.07 0.055" rpy="0 1.5708 0"/><geometry><cylinder radius="0.02" length="0.006"/></geometry><material name="grey"/></visual>
    <visual><origin xyz="0.1 0.07 -0.055" rpy="0 1.5708 0"/><geometry><cylinder radius="0.02" length="0.006"/></geometry><material name="grey"/></visual>
  </link>
</robot>
