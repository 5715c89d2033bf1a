{{$kind := print .Kind}}{{$lies := eq $kind "horizontal"}}{{$bars := eq $kind "bar" "horizontal" "stacked" "histogram" -}}
{{$element := print $kind "Chart"}}{{if $bars}}{{$element = "barChart"}}{{end -}}
<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" {{template "names"}}>
<c:roundedCorners val="0"/>
<c:chart><c:autoTitleDeleted val="1"/>
<c:plotArea>
<c:{{$element}}>
{{- if $bars}}<c:barDir val="{{if $lies}}bar{{else}}col{{end}}"/>{{end}}
{{- if eq $kind "stacked" "area"}}<c:grouping val="stacked"/>
{{- else if $bars}}<c:grouping val="clustered"/>
{{- else if eq $kind "line"}}<c:grouping val="standard"/>
{{- else if eq $kind "scatter"}}<c:scatterStyle val="lineMarker"/>
{{- end}}
<c:varyColors val="{{eq $kind "pie"}}"/>
{{- range $i, $series := .Series}}{{if or $i (ne $kind "scatter")}}{{$column := column $ $i}}
<c:ser><c:idx val="{{$i}}"/><c:order val="{{$i}}"/>
<c:tx><c:strRef><c:f>Sheet1!${{$column.Letter}}$1</c:f>
  <c:strCache><c:ptCount val="1"/><c:pt idx="0"><c:v>{{text .Name}}</c:v></c:pt></c:strCache>
</c:strRef></c:tx>
{{- if eq $kind "line"}}<c:spPr><a:ln w="28575">{{template "fill" colour $i}}</a:ln></c:spPr>
{{- else if eq $kind "scatter"}}<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>
{{- else if ne $kind "pie"}}<c:spPr>{{template "fill" colour $i}}</c:spPr>
{{- end}}
{{- if eq $kind "line" "scatter"}}
<c:marker><c:symbol val="circle"/><c:size val="5"/><c:spPr>{{template "fill" colour $i}}</c:spPr></c:marker>
{{- else if $bars}}<c:invertIfNegative val="0"/>
{{- end}}
{{- if or (eq $kind "pie") (and $bars (eq (len $.Series) 1) (or $lies (le $column.Count 12)))}}
<c:dLbls><c:showLegendKey val="0"/><c:showVal val="{{$bars}}"/><c:showCatName val="0"/><c:showSerName val="0"/>
  <c:showPercent val="{{not $bars}}"/><c:showBubbleSize val="0"/></c:dLbls>
{{- end}}
{{- if eq $kind "scatter"}}
<c:xVal>{{template "numbers" column $ 0}}</c:xVal><c:yVal>{{template "numbers" $column}}</c:yVal>
{{- else}}
<c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{plus $column.Count 1}}</c:f><c:strCache><c:ptCount val="{{$column.Count}}"/>
  {{- range $place, $label := labels $}}<c:pt idx="{{$place}}"><c:v>{{text $label}}</c:v></c:pt>{{end -}}
</c:strCache></c:strRef></c:cat>
<c:val>{{template "numbers" $column}}</c:val>
{{- end}}
{{- if eq $kind "line" "scatter"}}<c:smooth val="0"/>{{end}}
</c:ser>
{{- end}}{{end}}
{{- if $bars}}<c:gapWidth val="50"/>{{end}}
{{- if eq $kind "stacked"}}<c:overlap val="100"/>{{end}}
{{- if eq $kind "line"}}<c:marker val="1"/>{{end}}
{{- if ne $kind "pie"}}<c:axId val="1"/><c:axId val="2"/>{{end}}
</c:{{$element}}>
{{- if ne $kind "pie"}}{{$across := "catAx"}}{{if eq $kind "scatter"}}{{$across = "valAx"}}{{end}}
<c:{{$across}}><c:axId val="1"/>
<c:scaling><c:orientation val="{{if $lies}}maxMin{{else}}minMax{{end}}"/></c:scaling>
<c:delete val="0"/><c:axPos val="{{if $lies}}l{{else}}b{{end}}"/>
<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
<c:crossAx val="2"/><c:crosses val="autoZero"/>
</c:{{$across}}>
<c:valAx><c:axId val="2"/>
<c:scaling><c:orientation val="minMax"/>{{if startsAtZero $}}<c:min val="0"/>{{end}}</c:scaling>
<c:delete val="0"/><c:axPos val="{{if $lies}}b{{else}}l{{end}}"/>
<c:majorGridlines><c:spPr><a:ln w="6350">{{template "fill" "E6E6ED"}}</a:ln></c:spPr></c:majorGridlines>
<c:numFmt formatCode="{{if (index .Series 0).Fraction}}0%{{else}}[&gt;=100]#,##0;General{{end}}" sourceLinked="0"/>
<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="{{if $lies}}high{{else}}nextTo{{end}}"/>
<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>
<c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
</c:valAx>
{{- end}}
</c:plotArea>
{{- if or (eq $kind "pie") (and (gt (len .Series) 1) (ne $kind "scatter"))}}
<c:legend><c:legendPos val="r"/><c:overlay val="0"/></c:legend>
{{- end}}
<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
</c:chart>
<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="1200"/></a:pPr><a:endParaRPr/></a:p></c:txPr>
<c:externalData r:id="r0"><c:autoUpdate val="0"/></c:externalData>
</c:chartSpace>
{{define "numbers"}}<c:numRef><c:f>Sheet1!${{.Letter}}$2:${{.Letter}}${{plus .Count 1}}</c:f>
<c:numCache><c:formatCode>{{.Format}}</c:formatCode><c:ptCount val="{{.Count}}"/>
  {{- range $place, $number := .Numbers}}<c:pt idx="{{$place}}"><c:v>{{$number}}</c:v></c:pt>{{end -}}
</c:numCache></c:numRef>{{end}}
