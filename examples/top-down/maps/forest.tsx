<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="forest" tilewidth="16" tileheight="16" tilecount="96" columns="16">
 <image source="forest.png" width="256" height="96"/>
 <tile id="5" type="Undergrowth"/>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="2" y="8" width="12" height="6"/>
  </objectgroup>
 </tile>
 <tile id="9" type="Sign">
  <objectgroup draworder="index">
   <object id="1" x="4" y="11" width="8" height="4"/>
  </objectgroup>
 </tile>
 <tile id="10" type="Mushroom"/>
 <tile id="11" type="Mushroom">
  <properties>
   <property name="kind" propertytype="Kind" value="Golden"/>
   <property name="points" type="int" value="5"/>
  </properties>
 </tile>
 <tile id="33">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="34">
  <objectgroup draworder="index">
   <object id="1" x="8" y="0" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="35">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
   <object id="2" x="8" y="0" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="36">
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="37">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
   <object id="2" x="0" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="38">
  <objectgroup draworder="index">
   <object id="1" x="8" y="0" width="8" height="8"/>
   <object id="2" x="0" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="39">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
   <object id="2" x="8" y="0" width="8" height="8"/>
   <object id="3" x="0" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="40">
  <objectgroup draworder="index">
   <object id="1" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="41">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
   <object id="2" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="42">
  <objectgroup draworder="index">
   <object id="1" x="8" y="0" width="8" height="8"/>
   <object id="2" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="43">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
   <object id="2" x="8" y="0" width="8" height="8"/>
   <object id="3" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="44">
  <objectgroup draworder="index">
   <object id="1" x="0" y="8" width="8" height="8"/>
   <object id="2" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="45">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="8" height="8"/>
   <object id="2" x="0" y="8" width="8" height="8"/>
   <object id="3" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="46">
  <objectgroup draworder="index">
   <object id="1" x="8" y="0" width="8" height="8"/>
   <object id="2" x="0" y="8" width="8" height="8"/>
   <object id="3" x="8" y="8" width="8" height="8"/>
  </objectgroup>
 </tile>
 <tile id="47">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
  <animation>
   <frame tileid="47" duration="600"/>
   <frame tileid="6" duration="600"/>
  </animation>
 </tile>
 <tile id="48" type="Tree"/>
 <tile id="49" type="Tree"/>
 <tile id="50" type="Tree"/>
 <tile id="51" type="Tree"/>
 <tile id="52" type="Tree"/>
 <tile id="64" type="Tree"/>
 <tile id="65" type="Tree"/>
 <tile id="66" type="Tree"/>
 <tile id="67" type="Tree"/>
 <tile id="68" type="Tree">
  <objectgroup draworder="index">
   <object id="1" x="4" y="10" width="8" height="5"/>
  </objectgroup>
 </tile>
 <tile id="80" type="Tree">
  <objectgroup draworder="index">
   <object id="1" x="11" y="9" width="5" height="6"/>
  </objectgroup>
 </tile>
 <tile id="81" type="Tree">
  <objectgroup draworder="index">
   <object id="1" x="0" y="9" width="5" height="6"/>
  </objectgroup>
 </tile>
 <tile id="82" type="Tree">
  <objectgroup draworder="index">
   <object id="1" x="11" y="9" width="5" height="6"/>
  </objectgroup>
 </tile>
 <tile id="83" type="Tree">
  <objectgroup draworder="index">
   <object id="1" x="0" y="9" width="5" height="6"/>
  </objectgroup>
 </tile>
</tileset>
