// The layout and the names of each skeleton follow the tool or data set that it is called after. The sizes are ours.

#include <algorithm>
#include <stdexcept>

#include "support/rigs.h"

namespace footplant::test {
namespace {

/// Fills each `@` of `pattern` with the next of `names`.
std::string fill(std::string pattern, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        pattern.replace(pattern.find('@'), 1, name);
    }
    return pattern + "\n";
}

/// The parent, two bones of the spine, neck, head; collar, upper arm, forearm, hand.
std::string torso(const std::vector<std::string>& names) {
    return fill(
        "@ > @ 0 108 0 sway > @ 0 130 0 sway > @ 0 150 0 > @ 0 160 2 sway\n"
        "@ > @ 5 144 0 > @ 18 144 0 swing > @ 46 144 -1 swing > @ 72 144 0 hand",
        {names[0], names[1], names[2], names[3], names[4], names[2], names[5], names[6], names[7], names[8]});
}

/// The parent, thigh, shin, foot and toe.
std::string legs(const std::vector<std::string>& names) {
    return fill("@ > @ 9 92 0 hip > @ 9 50 1 knee > @ 9 8 0 ankle > @ 9 2 13 toe", names);
}

std::string fingers(const std::string& hand) {
    std::string chains;
    int across = 4;
    for (const std::string finger : {"Thumb", "Index", "Middle", "Ring", "Pinky"}) {
        const std::string z = std::to_string(across);
        const std::string name = hand + finger;
        chains += fill("@ > @1 81 144 @ sway > @2 85 144 @ swing > @3 88 143 @ sway > @4 90 142 @",
                       {hand, name, z, name, z, name, z, name, z});
        across -= 2;
    }
    return chains;
}

std::string plain_torso(const std::string& parent) {
    return torso({parent, "Spine", "Chest", "Neck", "Head", "%Shoulder", "%Arm", "%ForeArm", "%Hand"});
}

std::string plain_body() {
    return "- > Hips 0 98 0 pelvis\n" + legs({"Hips", "%UpLeg", "%Leg", "%Foot", "%ToeBase"}) + plain_torso("Hips");
}

std::string unreal_body() {
    return "- > root 0 0 0 root > pelvis 0 97 0 pelvis\n" + legs({"pelvis", "thigh_%", "calf_%", "foot_%", "ball_%"}) +
           torso({"pelvis", "spine_01", "spine_03", "neck_01", "head", "clavicle_%", "upperarm_%", "lowerarm_%",
                  "hand_%"}) +
           fingers("hand_%") + R"(
        thigh_% > thigh_twist_01_% 9 72 0.5 twist
        calf_% > calf_twist_01_% 9 25 0.4 twist
        lowerarm_% > lowerarm_twist_01_% 60 144 -0.5 twist
        root > ik_foot_root 0 0 0
        ik_foot_root > ik_foot_% 9 8 0 marker
        root > ik_hand_root 0 0 0 > ik_hand_gun -72 144 0
        ik_hand_gun > ik_hand_% 72 144 0
    )";
}

std::string blender_ik_body() {
    return R"(
        - > Armature 0 0 0 scale=100 > Root 0 0 0 idle_root
        Root > Foot.% 9 4 0 ankle
        Root > Body 0 95 0 pelvis
        Root > PoleTarget.% 9 50 70
        - > Mesh 0 0 0 prop
        Body > UpperLeg.% 9 92 0 hip > LowerLeg.% 9 52 2 knee
    )" + plain_torso("Body");
}

std::vector<RigPlan> engine_plans() {
    return {
        {"mixamo", "mixamorig:Left", "mixamorig:Right", Frames::along_y,
         plain_body() + fingers("%Hand") + "%ToeBase > %Toe_End 9 2 21\n Head > HeadTop_End 0 180 3"},
        {"unity", "Left", "Right", Frames::along_x,
         "- > Reference 0 0 0 idle_root > Hips 0 98 0 pelvis\n" +
             legs({"Hips", "%UpperLeg", "%LowerLeg", "%Foot", "%Toes"}) + plain_torso("Hips") +
             "Head > %Eye 3 166 9\n Head > Jaw 0 158 5 > JawEnd 0 153 11"},
        {"unreal4", "l", "r", Frames::along_x, unreal_body()},
        {"unreal5", "l", "r", Frames::along_x, unreal_body() + R"(
            thigh_% > thigh_twist_02_% 9 64 0.7 twist > thigh_twistCor_02_% 9 64 0.7
            thigh_% > thigh_correctiveRoot_% 9 92 0 sway > thigh_fwd_% 9 86 9
            thigh_correctiveRoot_% > thigh_bck_% 9 86 -11
            calf_% > calf_correctiveRoot_% 9 50 1 sway > calf_knee_% 9 50 6
            calf_correctiveRoot_% > calf_kneeBack_% 9 50 -5
            calf_% > calf_twist_02_% 9 36 0.7 twist > calf_twistCor_02_% 9 36 0.7
            foot_% > ankle_fwd_% 9 9 5
            foot_% > ankle_bck_% 9 8 -4
            ball_% > bigtoe_01_% 6 2 15 > bigtoe_02_% 6 2 18
            ball_% > littletoe_01_% 13 2 14 > littletoe_02_% 13 2 16
            root > interaction 0 0 0
            root > center_of_mass 0 0 0)"},
        {"biped", "Bip01 L ", "Bip01 R ", Frames::along_x,
         "- > Bip01 0 92 0 pelvis > Bip01~Footsteps 0 0 0\n Bip01 > Bip01~Pelvis 0 92 0 > Bip01~Spine 0 102 0\n" +
             legs({"Bip01~Spine", "%Thigh", "%Calf", "%Foot", "%Toe0"}) + "%Toe0 > %Toe0Nub 9 2 20\n" +
             torso({"Bip01~Spine", "Bip01~Spine1", "Bip01~Spine2", "Bip01~Neck", "Bip01~Head", "%Clavicle", "%UpperArm",
                    "%Forearm", "%Hand"}) +
             "Bip01~Spine > %ThighTwist 9 92 0 copy hip > %ThighTwist1 9 71 0.5 twist"},
        {"character_creator", "CC_Base_L_", "CC_Base_R_", Frames::along_y,
         "- > CC_Base_BoneRoot 0 0 0 idle_root > CC_Base_Hip 0 99 0 pelvis > CC_Base_Pelvis 0 99 0\n" +
             legs({"CC_Base_Pelvis", "%Thigh", "%Calf", "%Foot", "%ToeBase"}) + plain_torso("CC_Base_Hip") + R"(
            %Thigh > %ThighTwist01 9 92 0 twist > %ThighTwist02 9 71 0.5 twist
            %Calf > %CalfTwist01 9 50 1 > %CalfTwist02 9 29 0.5 twist
            %Calf > %KneeShareBone 9 50 1 sway
            %Foot > %ToeBaseShareBone 9 2 13 sway
            %ToeBase > %BigToe1 6 2 16
            %ToeBase > %MidToe1 9 2 16
            %ToeBase > %PinkyToe1 12 2 14)"},
        {"daz", "l", "r", Frames::world, R"(
            - > Genesis 0 0 0 idle_root > hip 0 103 0 pelvis > pelvis 0 105 0
            pelvis > %ThighBend 8 94 0 hip > %ThighTwist 8.6 73 1.2 twist > %Shin 9 50 1 knee > %Foot 9 7 -1 ankle
            %Foot > %Heel 9 2 -5
            %Foot > %Metatarsals 9 5 2 > %Toe 9 2 11 toe > %BigToe 6 2 13 > %BigToe_2 6 1.5 16
            %Toe > %SmallToe2 9 2 13 > %SmallToe2_2 9 1 15
            %Toe > %SmallToe4 12 2 11 > %SmallToe4_2 12 1 13
            hip > abdomenLower 0 106 0 sway > chestUpper 0 133 0 sway > neckLower 0 150 0 > head 0 160 2
            chestUpper > %Collar 4 145 0 > %ShldrBend 16 144 0 swing > %ShldrTwist 29 144 -0.5 twist
            %ShldrTwist > %ForearmBend 43 144 -1 swing > %ForearmTwist 55 144 -0.5 twist > %Hand 69 144 0 hand)"},
        {"rigify_deform", "L", "R", Frames::along_y, R"(
            - > root 0 0 0 idle_root > DEF-spine 0 96 -2 pelvis
            DEF-spine > DEF-pelvis.% 0 96 -2 > DEF-pelvis.%_end 11 108 3
            DEF-spine > DEF-thigh.% 9 92 0 hip > DEF-thigh.%.001 9 71 0.5 twist > DEF-shin.% 9 50 1 knee
            DEF-shin.% > DEF-shin.%.001 9 29 0.5 twist > DEF-foot.% 9 8 0 ankle > DEF-toe.% 9 2 13 toe
            DEF-toe.% > DEF-toe.%_end 9 2 20
            DEF-foot.% > heel.02.% 5 0 -5 > heel.02.%_end 13 0 -5
            )" + plain_torso("DEF-spine")},
        {"rigify_full", "L", "R", Frames::along_y, R"(
            - > root 0 0 0 idle_root > torso 0 100 0 pelvis > hips 0 100 0 > ORG-spine 0 96 -2
            ORG-spine > ORG-thigh.% 9 92 0 copy hip > ORG-shin.% 9 50 1 copy knee > ORG-foot.% 9 8 0 copy ankle
            ORG-foot.% > ORG-toe.% 9 2 13 copy toe
            ORG-spine > MCH-thigh_parent.% 9 92 0 > thigh_fk.% 9 92 0 > shin_fk.% 9 50 1 > foot_fk.% 9 8 0
            MCH-thigh_parent.% > thigh_ik.% 9 92 0 copy hip > MCH-shin_ik.% 9 50 1 copy knee
            ORG-spine > DEF-thigh.% 9 92 0 hip > DEF-thigh.%.001 9 71 0.5 twist > DEF-shin.% 9 50 1 knee
            DEF-shin.% > DEF-shin.%.001 9 29 0.5 twist > DEF-foot.% 9 8 0 ankle > DEF-toe.% 9 2 13 toe
            root > foot_ik.% 9 8 0 marker > foot_heel_ik.% 9 4 -6
            root > thigh_ik_target.% 9 50 80
            )" + plain_torso("torso")},
        {"blender_ik", "L", "R", Frames::along_y, blender_ik_body() + R"(
            Foot.% > Foot.%_end 9 4 14
            LowerLeg.% > LowerLeg.%_end 9 4 0
            PoleTarget.% > PoleTarget.%_end 9 62 70
            %Hand > %Hand_end 84 144 0
            Head > Head_end 0 180 2)"},
        {"blender_ik_without_ends", "L", "R", Frames::along_y, blender_ik_body()},
        {"vrm", "J_Bip_L_", "J_Bip_R_", Frames::world,
         "- > Root 0 0 0 idle_root > J_Bip_C_Hips 0 98 0 pelvis\n" +
             legs({"J_Bip_C_Hips", "%UpperLeg", "%LowerLeg", "%Foot", "%ToeBase"}) + plain_torso("J_Bip_C_Hips") + R"(
            %UpperLeg > %SkirtFront 10 90 9 sway > %SkirtFront2 12 70 14 sway > %SkirtFront3 14 50 18
            %UpperLeg > %SkirtBack 10 90 -9 sway > %SkirtBack2 12 70 -14 sway > %SkirtBack3 14 50 -18
            Head > %Hair 9 170 -6 sway > %Hair2 14 125 -14 sway > %Hair3 16 80 -18 sway > %Hair4 16 45 -20)"},
        {"mmd", "左", "右", Frames::world,
         "- > 全ての親 0 0 0 idle_root > センター 0 70 0 pelvis > 腰 0 100 0 > 下半身 0 104 0\n" +
             legs({"下半身", "%足", "%ひざ", "%足首", "%つま先"}) +
             torso({"腰", "上半身", "上半身2", "首", "頭", "%肩", "%腕", "%ひじ", "%手首"}) +
             "全ての親 > %足ＩＫ 9 8 0 marker > %つま先ＩＫ 9 2 13"},
        {"mesh_robot", "_L", "_R", Frames::world, R"(
            - > Hull 0 98 0 pelvis prop > Turret 0 130 0 prop sway
            Hull > Strut% 22 92 0 hip prop > Piston% 22 55 -20 knee prop > Pad% 22 8 0 ankle prop > Claw% 22 2 20 toe prop
            Strut% > Armour% 30 70 -10 prop
            - > Camera 300 150 400 prop)"},
        {"mirrored_leg_bones", "Left", "Right", Frames::along_x,
         "- > Hips 0 98 0 pelvis\n Hips > %UpLeg 9 92 0 hip scale=-1 > %Leg 9 50 1 knee scale=100 > %Foot 9 8 0 ankle\n"
         "%Foot > %Toe 9 2 13 toe\n" +
             plain_torso("Hips")},
    };
}

std::vector<RigPlan> capture_plans() {
    return {
        {"cmu", "Left", "Right", Frames::world, R"(
            - > Hips 0 102 0 pelvis
            Hips > %HipJoint 0 102 0 > %UpLeg 9 92 3 hip > %Leg 9 50 4 knee > %Foot 9 8 3 ankle > %ToeBase 9 3 15 toe
            %ToeBase > %End 9 3 21 site
            Hips > LowerBack 0 102 0 sway > Spine 0 114 0 > Spine1 0 128 0 sway > Neck 0 128 0 > Head 0 150 0
            Spine1 > %Shoulder 0 128 0 > %Arm 20 136 0 swing > %ForeArm 49 136 0 swing > %Hand 69 136 0 hand
            %Hand > %FingerBase 69 136 0 > %HandIndex1 73 136 0 > %End 76 136 0 site)"},
        {"smpl", "left_", "right_", Frames::world,
         "- > pelvis 0 100 0 pelvis\n" + legs({"pelvis", "%hip", "%knee", "%ankle", "%foot"}) +
             torso({"pelvis", "spine1", "spine3", "neck", "head", "%collar", "%shoulder", "%elbow", "%wrist"})},
        {"xsens_100style", "Left", "Right", Frames::world,
         "- > Hips 0 92 0 pelvis\n" + legs({"Hips", "%Hip", "%Knee", "%Ankle", "%Toe"}) + "%Toe > %End 9 0 20 site\n" +
             torso({"Hips", "Chest", "Chest4", "Neck", "Head", "%Collar", "%Shoulder", "%Elbow", "%Wrist"}) +
             "%Wrist > %End 90 144 0 site"},
        {"vicon", "Left", "Right", Frames::along_y, R"(
            - > Hips 0 98 0 pelvis
            Hips > %Hip 4 97 0 > %UpLeg 9 92 0 hip > %UpLegRoll 9 71 0.5 twist > %Leg 9 50 1 knee
            %Leg > %LegRoll 9 29 0.5 twist > %Foot 9 8 0 ankle > %ForeFoot 9 5 6 > %ToeBase 9 2 14 toe
            %ToeBase > %ToeBaseEnd 9 2 20
            %Foot > %HEE 9 4 -6
            )" + plain_torso("Hips")},
        {"bandai_namco", "L", "R", Frames::heap,
         "- > joint_Root 0 0 0 idle_root > Hips 0 94 0 pelvis\n" + plain_torso("Hips") +
             legs({"Hips", "UpperLeg_%", "LowerLeg_%", "Foot_%", "Toes_%"}) + "Toes_% > %End 9 2 13 site"},
        {"lafan1", "Left", "Right", Frames::heap, plain_body() + "%ToeBase > %End 9 2 13 site"},
        {"kinect", "Left", "Right", Frames::world,
         "- > SpineBase 0 95 0 pelvis\n SpineBase > Hip% 8 92 0 hip > Knee% 9 50 1 knee > Ankle% 9 8 0 ankle\n"
         "Ankle% > End% 9 3 12 site\n" +
             plain_torso("SpineBase")},
        {"no_foot_end", "Left", "Right", Frames::along_x,
         "- > Hips 0 98 0 pelvis\n Hips > %Leg 9 92 0 hip > %Shin 9 50 1 knee > %Foot 9 8 0 ankle\n" +
             plain_torso("Hips")},
        {"fanning_toes", "l", "r", Frames::world, R"(
            - > hip 0 90 0 pelvis
            hip > %buttock 9 94 2 > %hip 9 92 0 hip > %knee 9 50 1 knee > %foot 9 8 0 ankle
            %foot > toe1-1.% 6 2 13 toe > toe1-2.% 6 1.5 16 > %End 6 1 19 site
            %foot > toe2-1.% 9 2 13.5 > toe2-2.% 9 1.5 16 > %End 9 1 19 site
            %foot > toe5-1.% 13 2 11 > toe5-2.% 13 1.5 13 > %End 13 1 15 site
            )" + plain_torso("hip")},
        {"german", "links", "rechts", Frames::along_y,
         "- > Becken 0 98 0 pelvis\n" + legs({"Becken", "Oberschenkel_%", "Wade_%", "Fuß_%", "Zehen_%"}) +
             torso({"Becken", "Bauch", "Brust", "Hals", "Kopf", "Schulter_%", "Oberarm_%", "Unterarm_%", "Hand_%"})},
        {"joints_of_no_length", "Left", "Right", Frames::world, R"(
            - > Hips 0 98 0 pelvis
            Hips > %HipOffset 9 92 0 > %Thigh 9 92 0 hip > %ThighPivot 9 92 0 > %KneeOffset 9 50 1 > %Knee 9 50 1 knee
            %Knee > %AnkleOffset 9 8 0 > %Ankle 9 8 0 ankle > %AnklePivot 9 8 0 > %Toe 9 2 13 toe
            )" + plain_torso("Hips")},
        {"high_heels", "Left", "Right", Frames::along_x, R"(
            - > Hips 0 106 0 pelvis
            Hips > %UpLeg 9 100 0 hip > %Leg 7 58 1 knee > %Foot 5 16 -1 ankle > %Toe 5 2 7 toe > %ToeEnd 5 1 13
            %Foot > %Heel 5 0 -4
            )" + plain_torso("Hips")},
        {"no_feet", "Left", "Right", Frames::world,
         "- > Hips 0 98 0 pelvis\n Hips > %UpLeg 9 92 0 hip > %Leg 9 48 3 knee > %End 9 0 0 ankle site\n" +
             plain_torso("Hips")},
        {"legs_alone", "Left", "Right", Frames::world,
         "- > Hips 0 98 0 pelvis\n" + legs({"Hips", "%UpLeg", "%Leg", "%Foot", "%Toe"})},
    };
}

std::vector<RigPlan> creature_plans() {
    return {
        {"winged_knight", "Left", "Right", Frames::along_y, plain_body() + fingers("%Hand") + R"(
            Chest > %Wing 6 140 -10 swing > %Wing2 70 170 -30 swing > %Wing3 150 160 -40 swing > %Wing4 210 120 -40
            Chest > %Cape 12 145 -12 sway > %Cape2 16 100 -22 sway > %Cape3 20 55 -28 sway > %Cape4 24 6 -34
            Hips > Tail 0 94 -10 sway > Tail2 0 60 -35 swing > Tail3 0 25 -55 swing > Tail4 0 4 -85
            RightHand > Sword -78 144 2 > SwordTip -78 144 120
            LeftForeArm > Shield 60 150 0 prop)"},
        {"long_skirt", "Left", "Right", Frames::along_y, plain_body() + R"(
            Hips > %SkirtA 8 98 10 sway > %SkirtA2 14 52 24 sway > %SkirtA3 20 6 36 sway > %SkirtA4 22 0 40
            Hips > %SkirtB 15 98 0 sway > %SkirtB2 28 52 0 sway > %SkirtB3 42 6 0 sway > %SkirtB4 46 0 0
            Hips > %SkirtC 8 98 -10 sway > %SkirtC2 14 52 -26 sway > %SkirtC3 20 4 -44 sway > %SkirtC4 22 0 -60)"},
        {"toddler", "Left", "Right", Frames::along_y, R"(
            - > Hips 0 34 0 pelvis > Spine 0 48 0 sway > Chest 0 62 0 > Head 0 74 0 sway > HeadEnd 0 125 0
            Hips > %UpLeg 9 31 0 hip > %Leg 9 18 1 knee > %Foot 9 5 0 ankle > %Toe 9 1 8 toe
            Chest > %Arm 14 68 0 swing > %ForeArm 22 52 0 swing > %Hand 28 36 2 hand > %HandEnd 30 29 3)"},
        {"ape", "Left", "Right", Frames::along_y, R"(
            - > Hips 0 70 0 pelvis > Spine 0 95 6 sway > Chest 0 120 14 > Head 0 145 24 sway
            Hips > %UpLeg 13 66 0 hip > %Leg 15 37 6 knee > %Foot 15 8 0 ankle > %Toe 15 2 15 toe
            Chest > %Arm 28 132 16 swing > %ForeArm 36 88 10 swing > %Hand 38 44 20 hand > %HandEnd 38 26 22)"},
        {"digitigrade", "L", "R", Frames::along_y, R"(
            - > Hips 0 98 0 pelvis
            Hips > Thigh_% 10 94 0 hip > Calf_% 10 60 18 knee > Foot_% 10 30 -12 ankle > Toe_% 10 3 0 toe
            Toe_% > Toe_%_end 10 2 12
            )" + plain_torso("Hips")},
        {"bird", "L", "R", Frames::along_y, R"(
            - > Body 0 50 0 pelvis > Chest 0 54 14 sway > Neck 0 66 22 sway > Head 0 80 26 > Beak 0 78 38
            Body > Femur_% 6 50 -2 > Tibia_% 8 43 7 hip > Tarsus_% 7 22 -5 knee > Foot_% 6 3 1 ankle
            Foot_% > ToeMid_% 6 1 6 toe > ToeMid_%_end 6 0.5 10
            Foot_% > ToeOut_% 9 1 4 > ToeOut_%_end 12 0.5 7
            Foot_% > Hallux_% 6 1 -2 > Hallux_%_end 6 0.5 -4
            Chest > Wing_% 6 58 14 swing > Wing2_% 32 60 8 swing > Wing3_% 64 60 14 > Wing_%_end 95 58 4
            Body > Tail 0 50 -14 sway > Tail_end 0 54 -36)"},
        {"cat", "Left", "Right", Frames::heap, R"(
            - > Hips 0 44 -24 pelvis > Spine 0 45 -4 > Chest 0 44 16 > Neck 0 48 28 sway > Head 0 54 38 > End 0 52 52 site
            Hips > %UpLeg 6 42 -25 hip row=1 > %Leg 6 26 -17 knee > %Foot 6 13 -31 ankle > %Toe 6 2 -27 toe
            %Toe > %End 6 1 -23 site
            Chest > %Shoulder 3 46 20 > %Arm 6 38 24 hip > %ForeArm 6 22 17 knee > %Hand 6 5 22 ankle > %End 6 1 26 site
            Hips > Tail 0 45 -31 sway > Tail1 0 42 -46 swing > End 0 36 -62 site)"},
        {"dog", "L", "R", Frames::along_x, R"(
            - > Root 0 0 0 root > Pelvis 0 60 -26 pelvis > Spine 0 60 0 > Chest 0 60 22 > Head 0 76 44 sway
            Pelvis > Femur_% 9 58 -27 row=1 > Tibia_% 9 36 -16 hip > Hock_% 9 17 -28 knee > Paw_% 9 6 -24 ankle
            Paw_% > Toe_% 9 1 -17 toe > Toe_%_end 9 1 -10
            Chest > Scapula_% 4 62 24 > Humerus_% 9 52 28 hip > Radius_% 9 31 19 knee > Carpus_% 9 8 25 ankle
            Carpus_% > Digit_% 9 2 29 toe > Digit_%_end 9 1 34
            Head > Ear_% 5 84 44 sway > Ear2_% 9 76 44 sway > Ear3_% 10 68 44)"},
        {"horse", "L", "R", Frames::along_y, R"(
            - > root 0 0 0 idle_root > Body 0 85 0 pelvis > Neck 0 150 70 sway > Head 0 185 105 > Head_end 0 160 140
            root > FrontFoot.% 20 4 55 ankle > FrontFoot.%_end 20 4 75
            root > BackFoot.% 20 4 -70 ankle row=1 > BackFoot.%_end 20 4 -50
            Body > FrontLeg.% 4 100 55 > FrontUpLeg.% 20 100 55 hip > FrontLowLeg.% 20 54 60 knee
            FrontLowLeg.% > FrontLowLeg.%_end 20 4 55
            Body > BackLeg.% 4 102 -70 row=1 > BackUpLeg.% 20 102 -70 hip > BackLowLeg.% 20 68 -84 knee
            BackLowLeg.% > BackLowLeg.%_end 20 4 -70)"},
        {"centaur", "Left", "Right", Frames::along_y, R"(
            - > Hips 0 95 -80 pelvis > Back 0 96 -40 > Withers 0 98 0
            Hips > %HindThigh 14 92 -80 hip row=1 > %HindShin 14 50 -92 knee > %HindHoof 14 8 -80 ankle
            %HindHoof > %HindToe 14 1 -72 toe
            Withers > %FrontThigh 14 92 0 hip > %FrontShin 14 50 6 knee > %FrontHoof 14 8 0 ankle > %FrontToe 14 1 8 toe
            )" + plain_torso("Withers") + fingers("%Hand")},
        {"beetle", "L", "R", Frames::world, R"(
            - > Thorax 0 22 0 pelvis > Head 0 23 24 sway
            Thorax > LegA_% 8 20 12 hip > LegA2_% 26 32 24 knee > LegA3_% 38 5 32 ankle > LegA4_% 42 0 38 toe
            Thorax > LegB_% 9 20 0 hip row=1 > LegB2_% 31 32 0 knee > LegB3_% 45 5 0 ankle > LegB4_% 51 0 2 toe
            Thorax > LegC_% 8 20 -12 hip row=2 > LegC2_% 26 32 -24 knee > LegC3_% 38 5 -32 ankle > LegC4_% 44 0 -34 toe
            Head > Antenna_% 3 26 28 sway > Antenna2_% 10 38 38 swing > Antenna3_% 18 42 52)"},
    };
}

}  // namespace

const std::vector<RigPlan>& rig_plans() {
    static const std::vector<RigPlan> plans = [] {
        std::vector<RigPlan> all;
        for (const std::vector<RigPlan>& group : {engine_plans(), capture_plans(), creature_plans()}) {
            all.insert(all.end(), group.begin(), group.end());
        }
        return all;
    }();
    return plans;
}

const std::vector<RigPlan>& legless_plans() {
    static const std::vector<RigPlan> plans = {
        {"cube", "", "", Frames::world, "- > Cube 0 0 0 prop swing"},
        {"rope", "", "", Frames::along_y, "- > A 0 100 0 swing > B 0 70 0 swing > C 0 40 0 swing > D 0 10 0 > E 0 2 8"},
        {"hand", "", "", Frames::along_x, "- > Hand 72 144 0 swing\n" + fingers("Hand")},
        {"hanging_hand", "", "", Frames::world, R"(
            - > Wrist 0 20 0 sway
            Wrist > Index1 3 11 0 sway > Index2 3 7 0 swing > Index3 3 4.5 1 swing > End 3 3 2.5 site
            Wrist > Middle1 1 11 0 sway > Middle2 1 6.5 0 swing > Middle3 1 3.6 1 swing > End 1 2 2.5 site
            Wrist > Ring1 -1 11 0 sway > Ring2 -1 7 0 swing > Ring3 -1 4.4 1 swing > End -1 3 2.5 site
            Wrist > Pinky1 -3 12 0 sway > Pinky2 -3 9 0 swing > Pinky3 -3 7 1 swing > End -3 6 2.5 site
            Wrist > Thumb1 3 18 1 sway > Thumb2 6 15 2 swing > Thumb3 8 12 3 > End 9 10 3 site)"},
        {"face", "L", "R", Frames::along_y, R"(
            - > Neck 0 150 0 sway > Head 0 160 2 sway > Jaw 0 160 4 swing > Tongue 0 157 7 sway > Tongue2 0 157 10
            Head > Eye_% 3 167 9 swing > Eyelid_% 3 168 10.5 swing > Eyelid_%_end 3 168 12
            Head > Brow_% 2 170 10 sway > Brow2_% 4 171 9.5 sway > Brow3_% 6 170 8
            Head > Ear_% 6 172 0 sway > Ear2_% 8 184 0 swing > Ear3_% 9 196 1 sway > Ear_%_end 9 200 5
            Jaw > Lip_% 1 157 11 sway > Lip2_% 2.5 157.5 10.5 sway > Lip3_% 4 158 9.5)"},
        {"first_person_arms", "Left", "Right", Frames::along_y, R"(
            - > Root 0 0 0 > Camera 0 160 0 sway
            Camera > %Arm 18 144 0 swing > %ForeArm 46 144 -1 swing > %Hand 72 144 0 sway
            )" + fingers("%Hand")},
        {"upper_body", "Left", "Right", Frames::world, R"(
            - > Hips 0 98 0 sway > Spine 0 112 0 sway > Chest 0 130 0 > Neck 0 150 0 > Head 0 160 2 sway
            Chest > %Shoulder 5 144 0 > %Arm 18 144 0 sway > %ForeArm 21 116 -2 swing > %Hand 22 91 4 sway
            %Hand > %End 22 75 9 site)"},
        {"double_door", "Left", "Right", Frames::world,
         "- > Frame 0 0 0\n Frame > %Hinge 90 100 0 swing > %Leaf 45 100 0 prop > %Handle 5 100 4 prop"},
    };
    return plans;
}

const RigPlan& rig_plan(std::string_view name) {
    static const std::vector<RigPlan> stylised = stylised_plans();
    for (const std::vector<RigPlan>* plans : {&rig_plans(), &stylised}) {
        if (const auto found = std::ranges::find(*plans, name, &RigPlan::name); found != plans->end()) {
            return *found;
        }
    }
    throw std::invalid_argument("no rig is called " + std::string(name));
}

}  // namespace footplant::test
