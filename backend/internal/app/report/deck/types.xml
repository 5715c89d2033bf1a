{{$office := "application/vnd.openxmlformats-officedocument" -}}
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Default Extension="xlsx" ContentType="{{$office}}.spreadsheetml.sheet"/>
<Override PartName="/ppt/presentation.xml" ContentType="{{$office}}.presentationml.presentation.main+xml"/>
<Override PartName="/ppt/slideMasters/slideMaster1.xml" ContentType="{{$office}}.presentationml.slideMaster+xml"/>
<Override PartName="/ppt/slideLayouts/slideLayout1.xml" ContentType="{{$office}}.presentationml.slideLayout+xml"/>
<Override PartName="/ppt/theme/theme1.xml" ContentType="{{$office}}.theme+xml"/>
{{- range .}}
<Override PartName="/ppt/slides/slide{{.Number}}.xml" ContentType="{{$office}}.presentationml.slide+xml"/>
{{- if .Chart}}
<Override PartName="/ppt/charts/chart{{.Number}}.xml" ContentType="{{$office}}.drawingml.chart+xml"/>
{{- end}}
{{- end}}
</Types>
