<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
{{- range $i, $link := .}}
<Relationship Id="r{{$i}}" Target="{{.Target}}"
  Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{{.Type}}"/>
{{- end}}
</Relationships>
