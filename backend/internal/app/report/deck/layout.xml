<p:sldLayout {{template "names"}} type="titleOnly">
<p:cSld name="Title Only"><p:spTree>{{template "group"}}
<p:sp>{{template "title"}}<p:spPr/>
<p:txBody><a:bodyPr/><a:lstStyle/><a:p><a:r><a:t>Title</a:t></a:r></a:p></p:txBody>
</p:sp>
</p:spTree></p:cSld>
</p:sldLayout>
