{{$own := `<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>` -}}
{{$fonts := `<a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>` -}}
<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name="Report">
<a:themeElements>
<a:clrScheme name="Report">
<a:dk1><a:srgbClr val="1B1C26"/></a:dk1><a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
<a:dk2><a:srgbClr val="4F5163"/></a:dk2><a:lt2><a:srgbClr val="F7F7FA"/></a:lt2>
{{- range $i, $colour := slice . 0 6}}
<a:accent{{plus $i 1}}><a:srgbClr val="{{$colour}}"/></a:accent{{plus $i 1}}>
{{- end}}
<a:hlink><a:srgbClr val="4548C9"/></a:hlink><a:folHlink><a:srgbClr val="4548C9"/></a:folHlink>
</a:clrScheme>
<a:fontScheme name="Report"><a:majorFont>{{$fonts}}</a:majorFont><a:minorFont>{{$fonts}}</a:minorFont></a:fontScheme>
<a:fmtScheme name="Report">
<a:fillStyleLst>{{range 3}}{{$own}}{{end}}</a:fillStyleLst>
<a:lnStyleLst>{{range 3}}<a:ln w="9525">{{$own}}</a:ln>{{end}}</a:lnStyleLst>
<a:effectStyleLst>{{range 3}}<a:effectStyle><a:effectLst/></a:effectStyle>{{end}}</a:effectStyleLst>
<a:bgFillStyleLst>{{range 3}}{{$own}}{{end}}</a:bgFillStyleLst>
</a:fmtScheme>
</a:themeElements>
</a:theme>
