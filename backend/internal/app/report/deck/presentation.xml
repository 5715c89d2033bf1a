<p:presentation {{template "names"}}>
<p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="r0"/></p:sldMasterIdLst>
<p:sldIdLst>{{range .}}<p:sldId id="{{plus .Number 255}}" r:id="r{{.Number}}"/>{{end}}</p:sldIdLst>
<p:sldSz cx="12192000" cy="6858000"/>
<p:notesSz cx="6858000" cy="9144000"/>
</p:presentation>
