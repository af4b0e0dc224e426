<DOC id="WIRE_ENG_20220511.0001" type="story">
<HEADLINE>
Pioneer of ocean sensors dies
</HEADLINE>
<TEXT>
<P>
Ines Varga, a Hungarian chemist who made cheap sensors for the open sea, has died. Varga died of heart failure on Monday. She was 81.
</P>
<P>
Her husband, Kenji Mori, announced the death. Kenji Mori is a luthier.
</P>
</TEXT>
</DOC>
