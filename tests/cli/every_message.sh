#!/usr/bin/env bash
# Fills the working folder with warnings/CODE/ and notes/CODE/, each with one model that earns that message.
set -euo pipefail
top=$PWD

# start KIND CODE [SETTINGS [MODEL]]: enters the folder of a model, and writes the model's own settings.
start() {
  mkdir -p "$top/$1/$2"
  cd "$top/$1/$2"
  echo "{${3:-}}" >"${4:-a.obj}.rubble.json"
}

# corners [X0 Y0 Z0 X1 Y1 Z1]
corners() {
  local x y z
  for z in "${3:-0}" "${6:-1}"; do for y in "${2:-0}" "${5:-1}"; do for x in "${1:-0}" "${4:-1}"; do
    echo "v $x $y $z"
  done; done; done
}

# box NAME [X0 Y0 Z0 X1 Y1 Z1]: as OBJ. The last line is its top.
box() {
  echo "o $1"
  corners "${@:2}"
  printf 'f %s\n' '-8 -6 -5 -7' '-4 -3 -1 -2' '-8 -7 -3 -4' '-8 -4 -2 -6' '-7 -5 -1 -3' '-6 -2 -1 -5'
}

# painted MTL_LINE: a.obj, whose material has that line.
painted() {
  printf 'newmtl Stone\n%s\n' "$1" >a.mtl
  { printf 'mtllib a.mtl\nusemtl Stone\n' && box Stone; } >a.obj
}

grey_tga() { printf '\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0\200\200\200'; }

# gltf NODES SCENES: a.gltf, whose mesh is a tetrahedron.
gltf() {
  local o='\0\0\0\0' l='\0\0\200\77'
  local a=$o$o$o b=$l$o$o c=$o$l$o d=$o$o$l
  # shellcheck disable=SC2059 # the escapes are the data
  printf "$a$c$b$a$b$d$a$d$c$b$c$d" >a.bin
  echo '{"asset": {"version": "2.0"}, "nodes": ['"$1"'], "scenes": ['"$2"'],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 144}], "buffers": [{"byteLength": 144, "uri": "a.bin"}]}' >a.gltf
}

# fbx RECORDS: a.fbx, a tetrahedron whose geometry also has these.
fbx() {
  printf '%s\n' '; FBX 7.4.0 project file' 'FBXHeaderExtension: {' 'FBXVersion: 7400' '}' 'Objects: {' \
    'Geometry: 1, "Geometry::", "Mesh" {' 'Vertices: *12 {' 'a: 0,0,0,100,0,0,0,100,0,0,0,100' '}' \
    'PolygonVertexIndex: *12 {' 'a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4' '}' "$@" '}' 'Model: 2, "Model::Stone", "Mesh" {' '}' '}' \
    'Connections: {' 'C: "OO",2,0' 'C: "OO",1,2' '}' >a.fbx
}

# package OBJECT_ATTRIBUTES MESH_ELEMENTS: a.3mf, of two tetrahedra and whatever is in Metadata/.
package() {
  local x at
  mkdir -p 3D Metadata
  {
    echo "<model unit='meter'><resources><object id='1' $1><mesh><vertices>"
    for x in 0 2; do printf "<vertex x='%s' y='%s' z='%s'/>" $x 0 0 $((x + 1)) 0 0 $x 1 0 $x 0 1; done
    echo '</vertices><triangles>'
    for at in 0 4; do
      printf "<triangle v1='%s' v2='%s' v3='%s'/>" $at $((at + 2)) $((at + 1)) $at $((at + 1)) $((at + 3)) \
        $at $((at + 3)) $((at + 2)) $((at + 1)) $((at + 2)) $((at + 3))
    done
    echo "</triangles>$2</mesh></object></resources><build><item objectid='1'/></build></model>"
  } >3D/3dmodel.model
  cmake -E tar cf a.3mf --format=zip 3D Metadata
}

neck() {
  box Stone_base -1 0 -1 1 1 1
  box Stone_neck -.01 1 -.01 .01 1.3 .01
  box Stone_top -.5 1.3 -1 4 3.3 1
}

# beside NAME: a box, and one of this name.
beside() { box Stone && box "$1" 2 0 0 3 1 1; }

echo '{"chunks": 4}' >rubble.json

start warnings attribute-damaged '' a.fbx && fbx 'LayerElementUV: 0 {' 'UV: *2 {' 'a: 0,0' '}' 'UVIndex: *1 {' 'a: 7' '}' '}'
start warnings attribute-not-finite && { echo 'vt nan 0' && box Stone | sed '/^f/s|[0-9]|&/1|g'; } >a.obj
start warnings beam-lattice '' a.3mf && package '' "<b:beamlattice><b:beams><b:beam v1='0' v2='4'/></b:beams></b:beamlattice>"
start warnings clusters-missed '"clusters": 9' && box Stone >a.obj
start warnings count-missed '"parts": [{"match": "*", "most_chunks": 2}]' && box Stone >a.obj
start warnings cut-short && { beside Oak | head -n -5 && printf 'f -4 -3'; } >a.obj
start warnings extension-skipped '' a.3mf && package "s:meshresolution='lowres'" ''
start warnings guessed-thickness && box Stone 0 0 0 2 2 3 | sed 10,11d >a.obj
start warnings mass-ratio && { box Stone_M001 && box Stone_M900 1 0 0 2 1 1; } >a.obj
start warnings material-missing && painted '' && echo 'newmtl Other' >a.mtl
start warnings maybe-cut-short && { box Stone && printf 'o Ne'; } >a.obj
start warnings more-bodies-than-chunks '"chunks": 1' && beside Oak >a.obj
start warnings mtl-missing && painted '' && rm a.mtl
start warnings negative-volume '' a.3mf && mkdir Metadata
echo '<config><object id="1"><volume firstid="0" lastid="3"/><volume firstid="4" lastid="7">
  <metadata key="volume_type" value="NegativeVolume"/></volume></object></config>' >Metadata/Slic3r_PE_model.config
package '' ''
start warnings no-anchor-path && { box Stone && box Oak 0 3 0 1 4 1; } >a.obj
start warnings nurbs-skipped && { box Stone && printf 'cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\n'; } >a.obj
start warnings tag-lookalike && box Stone_m050 >a.obj
start warnings texture-missing && painted 'map_Kd a.png'
start warnings texture-unusable && painted 'map_Kd a.tga' && grey_tga | head -c 20 >a.tga
start warnings too-dense && box Stone_M900 0 0 0 .1 .1 .1 >a.obj
start warnings unknown-material '"interior": {"material": "Inside"}' && box Stone >a.obj
start warnings unmatched-rule '"parts": [{"match": "Door", "chunks": 2}]' && box Stone >a.obj
start warnings unused-name '"surfaces": {"stome": {"density": 2000}}' && box Stone >a.obj
start warnings visible-patch && box Stone | head -n -1 >a.obj
start warnings weak-neck '"preset": "wall", "chunks": 30' && neck >a.obj

start notes cache-not-written && box Stone >a.obj
mkdir -p "$top/out/notes/cache-not-written" && touch "$top/out/notes/cache-not-written/.rubble-cache"
start notes default-surface && box Thing >a.obj
start notes guessed-thickness && { corners | head -n 4 && echo 'f 1 2 4 3'; } >a.obj
start notes height-map-skipped && painted 'map_Bump a.tga' && grey_tga >a.tga
start notes mass-spread && { box Stone && box Oak 1 0 0 1.05 .05 .05; } >a.obj
start notes material-simplified && painted 'map_Ks a.tga' && grey_tga >a.tga
start notes more-bodies-than-chunks && echo '{}' >rubble.json
for ((x = 0; x < 520; x += 2)); do box "Stone$x" $x 0 0 $((x + 1)) 1 1; done >a.obj
start notes mtl-substituted && painted '' && sed -i s/a.mtl/b.mtl/ a.obj
start notes no-core '"hollow": 0.6' && box Stone >a.obj
start notes not-fractured && { box Stone && echo 'l 1 2'; } >a.obj
start notes not-packed && printf '%s\n' 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'v 0 0 1' 'vt 0 0' 'vt 1000000 0' \
  'f 1/1 3/1 2/2' 'f 1/1 2/2 4/1' 'f 2/2 3/1 4/1' 'f 3/1 1/1 4/1' >a.obj
start notes not-subdivided '' a.fbx && fbx 'Smoothness: 2' 'PreviewDivisionLevels: 2'
start notes other-scenes '' a.gltf && gltf '{"mesh": 0}' '{"nodes": [0]}, {}'
start notes pattern-count '"pattern": "brick", "chunks": 53' && box Brick 0 0 0 4 3 .3 >a.obj
start notes pattern-replaced '"pattern": "glass"' && box Stone >a.obj
start notes preset-overridden '"preset": "prop", "chunks": 250' && box Stone >a.obj
start notes preset-surface '"preset": "prop"' && box Thing >a.obj
start notes repaired && box Stone | head -n -1 >a.obj
start notes root-ignored '"root": "/"' && box Stone >a.obj
start notes skipped-by-rule '"parts": [{"match": "Oak", "action": "skip"}]' && beside Oak >a.obj
start notes skipped-collision && beside UCX_Stone_01 >a.obj
start notes skipped-empty && { box Stone && box Dot 2 0 0 2 0 0; } >a.obj
start notes skipped-helper && beside Floor-navmesh >a.obj
start notes skipped-hidden '' a.gltf
gltf '{"mesh": 0}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}' '{"nodes": [0, 1]}'
start notes skipped-lod && { box Stone_LOD0 && box Stone_LOD1; } >a.obj
start notes texture-not-decoded && painted 'map_Kd a.dds'
{ printf 'DDS |\0\0\0\0\0\0\0\4\0\0\0\4' && head -c 119 /dev/zero; } >a.dds
start notes texture-substituted && painted 'map_Kd a.tif' && touch a.png
start notes unused-rule && echo '{"chunks": 4, "parts": [{"match": "Door", "chunks": 2}]}' >rubble.json && box Stone >a.obj
start notes up-ignored '' a.gltf && echo '{"chunks": 4, "up": "z"}' >rubble.json && gltf '{"mesh": 0}' '{"nodes": [0]}'
start notes variant-name && { box Hut_A && box Hut_B 2 0 0 3 1 1; } >a.obj
start notes vertex-colours && box Stone | sed '/^v/s/$/ 1 0 0/' >a.obj
start notes visible-patch && box Stone | sed 10d >a.obj
start notes weak-neck '"chunks": 30' && neck >a.obj
start notes zero-scale '' a.gltf && gltf '{"mesh": 0}, {"mesh": 0, "scale": [0, 0, 0]}' '{"nodes": [0, 1]}'
