<model xmlns:p="/production/" xmlns:b="/beamlattice/" requiredextensions="p b"><resources>
<object id="1" type="model"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices>
<triangles>
<triangle v1="0" v2="2" v3="1"/>
<triangle v1="0" v2="1" v3="3"/>
<triangle v1="0" v2="3" v3="2"/>
<triangle v1="1" v2="2" v3="3"/>
</triangles><b:beamlattice><b:beams><b:beam v1="0" v2="1"/></b:beams></b:beamlattice></mesh></object>
<object id="2"><components><component objectid="1" p:path="/other.model" transform="1 0 0 0 2 0 0 0 1 5 0 0"/><component objectid="3"/></components></object>
<object id="3"><booleanshape objectid="1"/></object>
</resources><build><item objectid="1"/><item objectid="2" transform="0 1 0 1 0 0 0 0 1 0 0 3"/></build></model>
<config><object id="1"><metadata key="name" value="Crate"/><volume firstid="2" lastid="3"><metadata key="volume_type" value="NegativeVolume"/></volume></object>
<object id="2"><part id="1" subtype="modifier_part"><metadata key="name" value="Infill"/></part></object></config>
