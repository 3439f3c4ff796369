"""The types that exporters give to the values of known nodes and properties.

Each entry maps a signature, one code per value, to the names that have it. `Parent/Name` applies under that
parent only and hides the entries for `Name`. Most nodes that hold nothing but strings need no entry.
"""

_OFFSETS = " ".join(f"{kind}OFFSET{axis}" for kind in ("T", "R", "S", "PARENTR") for axis in "XYZ")

NODES = {
    "I": """
        ApertureMode AspectType BackgroundMode BoundaryRule BoundaryVersion CHARACTERIZE CameraId CameraLock
        CameraName CastLight Count Day Dimension DisplayMode DisplaySafeArea DisplaySafeAreaOnRender
        DisplaySubdivisions DefaultViewingMode EncryptionType FBXHeaderVersion FBXVersion FlagPLE FlipNormals
        FlogEnable FogMode ForegroundTransparent Format GeometryVersion Hour ImageEncoding IsTheNodeInSet
        KeyCount KeyVer LOCK_PICK LOCK_XFORM Layer LayerType LayeredTexture LightType LightTypeVersion
        LineVersion Millisecond Minute Month MultiLayer MultiTake NbMembers NbPoseNodes NurbsCurveVersion
        NurbsSurfaceVersion Order OriginalFormat PreserveBorders PreserveHardEdges PreviewDivisionLevels
        PropagateEdgeHardness RAuto REnable Rational ReferenceTimeIndex RenderDivisionLevels Repetition SAuto
        SafeAreaStyle Second SelectionNode ShowAudio ShowAzimut ShowGrid ShowInfoOnMoving ShowName ShowTimeCode
        Smoothness SnapOnFrames TAuto TCDefinition Thumbnail/Size TimeFormat TimeMode TrimmedNurbVersion
        TypedIndex UseFrameColor UseMipMap UseOverSamplingTime UserDataId Version ViewFrustum ViewFrustumPlane
        ViewFrustumPlaneDistanceMode ViewLookAt Year FogEnable Model/Type Model/Version
    """,
    "II": "Dimensions NurbsSurfaceOrder Step",
    "III": "OverSampling SurfaceDisplay",
    "IIII": "Cropping",
    "IID": "Antialiasing",
    "IIDD": "DepthOfField",
    "L": "Node RootNode TimeLineStartTime TimeLineStopTime",
    "LL": "LocalTime ReferenceTime",
    "LS": "Reference/Object",
    "LSS": "Document",
    "SSS": "Connect",
    "SSSS": "Connect",
    "SSSSS": "Connect",
    "SLL": "C",
    "SLLS": "C",
    "SLSL": "C",
    "SLSLS": "C",
    "D": f"""
        Alpha Aperture AspectH AspectW BackgroundTreshold CameraOrthoZoom CameraResolutionH CameraResolutionW
        ConeAngle Default DeformPercent FarPlane FieldOfViewXProperty FieldOfViewYProperty FocalLength Fog
        FogDensity FogEnd FogStart Intensity Link_DeformAcuracy NearPlane OpticalCenterXProperty
        OpticalCenterYProperty PixelRatio RXAxis RYAxis Reflectivity Roll Shininess Size SqueezeRatio
        TextureAlpha TurnTable ViewFrustumPlaneDistance Model/Version {_OFFSETS}
    """,
    "DD": "CameraAperture ModelUVScaling ModelUVTranslation",
    "DDD": "Ambient AudioColor BackGroundColor Color Diffuse Emissive FrameColor LookAt Position Specular Up",
    "DDDD": "AmbientLightColor FogColor",
    "C": "Shading Pre-Extrapolation/Type Post-Extrapolation/Type",
    "R": "BinaryData Content FileId",
}

# Arrays from version 7000 on, and runs of single numbers before it.
ARRAYS = {
    "d": """
        Binormals BinormalsW BlendWeights Colors EdgeCrease FullWeights KnotVector KnotVectorU KnotVectorV Matrix
        Normals NormalsW Offset Points Tangents TangentsW TextureUV Transform TransformAssociateModel
        TransformLink UV VertexCrease Vertices Weights
    """,
    "i": """
        BinormalsIndex ColorIndex Edges Indexes KeyAttrFlags KeyAttrRefCount Materials NormalsIndex PointsIndex
        PolygonGroup PolygonVertexIndex Smoothing TangentsIndex TextureId TextureUVVerticeIndex UVIndex
    """,
    "l": "KeyTime",
    "f": "KeyAttrDataFloat KeyValueFloat",
    "b": "Hole Visibility",
    "c": "ImageData",
}

# Runs of single numbers in every version.
RUNS = {"I": "BlendModes EdgeIndexArray PolygonIndexArray VertexIndexArray", "D": "Alphas"}

# By a property's type name. User properties may add a minimum and a maximum, or a string.
PROPERTIES = {
    "I": "Action,Blob,Bool,Enum,Integer,Visibility Inheritance,bool,enum,int,stringlist",
    "L": "KTime,LongLong,ULongLong",
    "Y": "Short",
    "Z": "Byte,UByte",
    "F": "Distance,Float,float",
    "D": "FieldOfView,FieldOfViewX,FieldOfViewY,Fog,IK Reach Rotation,IK Reach Translation,Intensity,Number,"
    "OpticalCenterX,OpticalCenterY,Real,Roll,Visibility,Weight,double",
    "DD": "Vector2D",
    "DDD": "Color,ColorRGB,Lcl Rotation,Lcl Scaling,Lcl Translation,Rotation,Scaling,Translation,Vector,Vector3D",
    "DDDD": "ColorAndAlpha,ColorRGBA,Vector4D",
    "S": "DateTime,KString,charptr",
}
