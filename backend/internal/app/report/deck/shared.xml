{{define "names"}}xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"{{end}}
{{define "group"}}<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{{end}}
{{define "title"}}<p:nvSpPr>
  <p:cNvPr id="2" name="Title"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr>
</p:nvSpPr>{{end}}
{{define "fill"}}<a:solidFill><a:srgbClr val="{{.}}"/></a:solidFill>{{end}}
{{define "place"}}<a:off x="{{emu .X}}" y="{{emu .Y}}"/><a:ext cx="{{emu .Width}}" cy="{{emu .Height}}"/>{{end}}
