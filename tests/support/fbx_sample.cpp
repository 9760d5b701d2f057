#include "support/fbx_sample.h"

#include <stdexcept>

#include "footplant/io/fbx/binary.h"
#include "footplant/io/fbx/patch.h"

namespace footplant::test {
namespace {

constexpr std::string_view plain = R"(; FBX 7.5.0 project file
FBXHeaderExtension:  {
	FBXHeaderVersion: 1003
	FBXVersion: 7500
}
GlobalSettings:  {
	Properties70:  {
		P: "UpAxis", "int", "Integer", "",1
		P: "TimeMode", "enum", "", "",10
	}
}
Definitions:  {
	Count: 12
	ObjectType: "Model" {
		Count: 5
		PropertyTemplate: "FbxNode" {
			Properties70:  {
				P: "InheritType", "enum", "", "",1
				P: "RotationActive", "bool", "", "",1
			}
		}
	}
	ObjectType: "AnimationCurve" {
		Count: 2
	}
}
Objects:  {
	Model: 1, "Model::Hips", "LimbNode" {
		Properties70:  {
			P: "Lcl Translation", "Lcl Translation", "", "A",0,90,0
		}
	}
	Model: 2, "Model::Thigh", "LimbNode" {
		Properties70:  {
			P: "Lcl Translation", "Lcl Translation", "", "A",10,0,0
		}
	}
	Model: 3, "Model::Shin", "LimbNode" {
		Properties70:  {
			P: "Lcl Translation", "Lcl Translation", "", "A",0,-40,0
			P: "PreRotation", "Vector3D", "Vector", "",0,90,0
		}
	}
	Model: 4, "Model::Foot", "LimbNode" {
		Properties70:  {
			P: "Lcl Translation", "Lcl Translation", "", "A",0,-45,0
		}
	}
	Model: 5, "Model::The &quot;body&quot;", "Mesh" {
		Shading: T
	}
	Geometry: 6, "Geometry::", "Mesh" {
		Vertices: *9 {
			a: 0,0,0,1.50,0,0,
0,1e+000,0
		} 
	}
	AnimationStack: 10, "AnimStack::walk", "" {
		Properties70:  {
			P: "LocalStop", "KTime", "Time", "",7389785280
		}
	}
	AnimationLayer: 11, "AnimLayer::base", "" {
	}
	AnimationCurveNode: 21, "AnimCurveNode::T", "" {
	}
	AnimationCurveNode: 22, "AnimCurveNode::R", "" {
	}
	AnimationCurve: 31, "AnimCurve::", "" {
		KeyTime: *2 { a: 0,7389785280 }
		KeyValueFloat: *2 { a: 0,8 }
		KeyAttrFlags: *1 { a: 24836 }
		KeyAttrDataFloat: *4 { a: 0,0,218434821,0 }
		KeyAttrRefCount: *1 { a: 2 }
	}
	AnimationCurve: 32, "AnimCurve::", "" {
		KeyTime: *5 { a: 0,1847446320,3694892640,5542338960,7389785280 }
		KeyValueFloat: *5 { a: 0,30,90,20,0 }
		;KeyAttrFlags: Cubic|TangeantAuto {
		KeyAttrFlags: *1 { a: 264 }
		KeyAttrDataFloat: *4 { a: 0,0,218434821,0 }
		KeyAttrRefCount: *1 { a: 5 }
	}
}
Connections:  {
	C: "OO",1,0
	C: "OO",2,1
	C: "OO",3,2
	C: "OO",4,3
	C: "OO",5,0
	C: "OO",6,5
	C: "OO",11,10
	C: "OO",21,11
	C: "OO",22,11
	C: "OP",21,1, "Lcl Translation"
	C: "OP",22,2, "Lcl Rotation"
	C: "OP",31,21, "d|X"
	C: "OP",32,22, "d|X"
}
)";

constexpr std::string_view varied_shin = R"(P: "RotationPivot", "Vector3D", "Vector", "",1,2,3
			P: "Lcl Scaling", "Lcl Scaling", "", "A",1,2,1
			P: "InheritType", "enum", "", "",2
			P: "RotationMinX", "bool", "", "",1
			P: "RotationMaxX", "bool", "", "",1
			P: "RotationMinY", "bool", "", "",1
			P: "RotationMaxY", "bool", "", "",1
			P: "PreRotation")";

constexpr std::string_view varied_objects = R"(AnimationLayer: 12, "AnimLayer::lean", "" {
		Properties70:  {
			P: "Weight", "Number", "", "A",50
			P: "BlendMode", "enum", "", "",2
		}
	}
	AnimationCurveNode: 23, "AnimCurveNode::R", "" {
	}
	AnimationCurve: 33, "AnimCurve::", "" {
		KeyTime: *4 { a: 100,2000000000,2100000000,5000000000 }
		KeyValueFloat: *4 { a: 5,-10,3,15 }
		KeyAttrFlags: *3 { a: 50334728,520,2 }
		KeyAttrDataFloat: *12 { a: 1092616192,0,218434821,0,1056964608,0,0,0,0,0,0,0 }
		KeyAttrRefCount: *3 { a: 1,2,1 }
		Post-Extrapolation:  {
			Type: M
			Repetition: 3
		}
	}
	Geometry:)";

constexpr std::string_view varied_connections = R"(C: "OO",11,10
	C: "OO",12,10
	C: "OO",23,12
	C: "OP",23,2, "Lcl Rotation"
	C: "OP",33,23, "d|Y"
	C: "OP",33,21, "d|Z"
	C: "OP",34,22, "d|Z")";

fbx::Field array_field(const fbx::Tree& tree, fbx::NodeId node) {
    const std::string_view name = tree.name(node);
    if (name == "KeyTime") {
        return fbx::read_array<std::int64_t>(tree, node);
    }
    if (name == "KeyAttrDataFloat") {
        return fbx::FloatBits{fbx::read_float_bits(tree, node, true)};
    }
    if (name.starts_with("KeyAttr")) {
        return fbx::read_array<std::int32_t>(tree, node);
    }
    return fbx::read_array<float>(tree, node);
}

fbx::Record record_of(const fbx::Tree& tree, fbx::NodeId node) {
    using Kind = fbx::Value::Kind;
    fbx::Record record{std::string(tree.name(node))};
    for (const fbx::Value& value : tree.values(node)) {
        const std::string text(value.bytes);
        if (value.kind == Kind::array) {
            record.fields.push_back(array_field(tree, node));
        } else if (value.kind == Kind::integer) {
            record.fields.emplace_back(value.integer);
        } else if (value.kind == Kind::real) {
            record.fields.emplace_back(value.real);
        } else if (const std::size_t colons = text.find("::"); colons != std::string::npos) {
            record.fields.emplace_back(fbx::ObjectName{text.substr(colons + 2), text.substr(0, colons)});
        } else if (value.kind == Kind::text) {
            record.fields.emplace_back(text);
        }
    }
    for (const fbx::NodeId child : tree.children(node)) {
        record.children.push_back(record_of(tree, child));
    }
    return record;
}

}  // namespace

std::string fbx_sample() {
    return std::string(plain);
}

std::string varied_fbx_sample() {
    std::string text = with_replaced(fbx_sample(), R"(P: "PreRotation")", varied_shin);
    text = with_replaced(text, "Geometry:", varied_objects);
    text = with_replaced(text, R"("InheritType", "enum", "", "",1)", R"("InheritType", "enum", "", "",0)");
    return with_replaced(text, R"(C: "OO",11,10)", varied_connections);
}

std::string binary_fbx(const std::string& ascii) {
    namespace binary = fbx::binary;
    std::string bytes(binary::header);
    bytes += std::string_view("\x4C\x1D\0\0", 4);  // Version 7500.
    bytes.append(binary::record_header_size(7500), '\0');
    bytes.append(binary::footer_id_size, 'i');
    bytes.append(binary::footer_tail_size - binary::end_mark.size(), '\0');
    const fbx::Tree empty = fbx::parse_tree(bytes.append(binary::end_mark), "sample");
    fbx::Patch patch(empty);
    for (const fbx::Record& record : record_of(fbx::parse_tree(ascii, "sample"), fbx::whole_file).children) {
        patch.append(fbx::whole_file, record);
    }
    return patch.bytes();
}

std::string with_replaced(std::string text, std::string_view old_text, std::string_view new_text) {
    const std::size_t at = text.find(old_text);
    if (at == std::string::npos) {
        throw std::logic_error("the sample has no " + std::string(old_text));
    }
    return text.replace(at, old_text.size(), new_text);
}

}  // namespace footplant::test
