<p:sld {{template "names"}}>
<p:cSld><p:spTree>{{template "group"}}
<p:sp>{{template "title"}}<p:spPr/>
<p:txBody><a:bodyPr/><a:lstStyle/><a:p><a:r><a:t>{{text .Title}}</a:t></a:r></a:p></p:txBody>
</p:sp>
{{- range $i, $box := .Boxes}}
<p:sp>
<p:nvSpPr><p:cNvPr id="{{plus $i 4}}" name="Text"/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>
<p:spPr><a:xfrm>{{template "place" .Frame}}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr>
<p:txBody><a:bodyPr wrap="square"/><a:lstStyle/>
{{- range .Paragraphs}}
<a:p><a:r>
  <a:rPr sz="{{.Size}}00" b="{{.IsBold}}">{{template "fill" .Colour}}</a:rPr><a:t>{{text .Text}}</a:t>
</a:r></a:p>
{{- end}}
</p:txBody>
</p:sp>
{{- end}}
{{- if or .Chart .Table}}
<p:graphicFrame>
<p:nvGraphicFramePr><p:cNvPr id="3" name="{{text .Title}}"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
<p:xfrm>{{template "place" .Frame}}</p:xfrm>
<a:graphic>
{{- if .Chart}}
<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">
<c:chart xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" r:id="r1"/>
</a:graphicData>
{{- else}}
<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table">
<a:tbl><a:tblPr firstRow="1"/>
<a:tblGrid>{{range .Widths}}<a:gridCol w="{{emu .}}"/>{{end}}</a:tblGrid>
<a:tr h="279400">{{range .Table.Headings}}<a:tc>{{template "cell" .}}
  <a:tcPr>{{template "fill" "EEEFFE"}}</a:tcPr></a:tc>{{end}}
</a:tr>
{{- range .Table.Rows}}
<a:tr h="279400">{{range .}}<a:tc>{{template "cell" .}}
  <a:tcPr><a:lnB w="9525">{{template "fill" "E6E6ED"}}</a:lnB></a:tcPr></a:tc>{{end}}
</a:tr>
{{- end}}
</a:tbl>
</a:graphicData>
{{- end}}
</a:graphic>
</p:graphicFrame>
{{- end}}
</p:spTree></p:cSld>
</p:sld>
{{define "cell"}}<a:txBody><a:bodyPr/><a:lstStyle/>
  <a:p><a:pPr algn="{{if .IsFigure}}r{{else}}l{{end}}"/><a:r><a:rPr sz="1200"/><a:t>{{text .Text}}</a:t></a:r></a:p>
</a:txBody>{{end}}
