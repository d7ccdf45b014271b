<model unit="inch"><resources>
<basematerials id="1"><base name="Oak" displaycolor="#80400080"/><base name="Glass"/></basematerials>
<m:colorgroup id="2"><m:color color="#FF000080"/><m:color color="#00FF00"/></m:colorgroup>
<m:texture2d id="3" path="/clear.png" filter="nearest" tilestyleu="mirror"/><m:texture2d id="4" path="/opaque.png"/>
<m:texture2dgroup id="5" texid="3"><m:tex2coord u="0" v="1"/><m:tex2coord u="1" v="0"/></m:texture2dgroup>
<m:texture2dgroup id="6" texid="4"><m:tex2coord u="0.5" v="0.5"/></m:texture2dgroup>
<m:multiproperties id="7" pids="1 2 5 6" blendmethods="mix mix multiply"><m:multi pindices="0 0 1"/><m:multi pindices="1 1"/></m:multiproperties>
<object id="9" name="Wall" pid="1" pindex="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices>
<triangles>
<triangle v1="0" v2="2" v3="1" pid="7" p1="0" p2="1" p3="0"/>
<triangle v1="0" v2="1" v3="3" pid="2" p1="1"/>
<triangle v1="0" v2="3" v3="2" pid="5" p1="0" p2="1"/>
<triangle v1="1" v2="2" v3="3"/>
</triangles></mesh></object>
</resources><build><item objectid="9"/></build></model>
